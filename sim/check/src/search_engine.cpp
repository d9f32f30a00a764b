#include "search_engine.hpp"

#include <array>

namespace dagwright::check {

bool SearchEngine::list_enabled(std::vector<Thread*>& enabled) {
  // Until its next step a fiber touches nothing shared, so there is no choice in when it gets there.
  for (; !woken_.empty(); woken_.pop_front()) resume(*woken_.front());

  enabled.clear();
  bool any_is_bound = false;
  for (Thread& thread : threads()) {
    History& past = histories_[thread.index];
    if (thread.ended || thread.parked || (past.wants && shared(*past.wants).owner != nullptr)) continue;
    if (past.ready != nullptr && !(*past.ready)()) {
      past.asleep = true;
      continue;
    }
    enabled.push_back(&thread);
    any_is_bound |= !past.asleep;
  }
  return any_is_bound;
}

Digest SearchEngine::digest() {
  Digest sum = all_objects_;
  for (const Thread& thread : threads()) {
    const History& past = histories_[thread.index];
    writer_.clear();
    writer_(thread.id, thread.ended);
    if (!thread.ended)
      writer_(past.seen, past.objects_made, thread.parked, thread.saw_change, thread.awaits_change,
              past.asleep);
    sum += Digest::of(writer_.words());
  }
  return sum;
}

void SearchEngine::make_runnable(Thread& thread, Nanoseconds /*delay_ns*/) {
  woken_.push_back(&thread);
  if (thread.index < histories_.size()) return;
  // A new thread's closure holds whatever its parent put there, which follows from what the parent has seen.
  histories_.push_back({in_fiber() ? history().seen : Digest{}});
}

void SearchEngine::show(const Digest& value) {
  if (in_fiber() && !search_.coasting()) history().seen = history().seen.then(value);
}

void SearchEngine::step(std::uint64_t what) {
  show(what);
  suspend();
}

SharedId SearchEngine::attach(SharedContents contents) {
  const SharedId object = Engine::attach(contents);
  if (index_of(object) >= objects_.size()) objects_.resize(index_of(object) + 1);
  objects_[index_of(object)] = {Digest::of(std::array{index_of(current().id), history().objects_made++}), {}};
  refresh(object);
  return object;
}

void SearchEngine::detach(SharedId object) {
  all_objects_ -= objects_[index_of(object)].contents;
  Engine::detach(object);
}

void SearchEngine::refresh(SharedId object) {
  const SharedContents contents = shared(object).contents;
  if (search_.coasting() || contents.value == nullptr) return;
  ObjectDigest& known = objects_[index_of(object)];
  writer_.clear();
  writer_(known.name);
  contents.write_state(contents.value, writer_);
  all_objects_ -= known.contents;
  known.contents = Digest::of(writer_.words());
  all_objects_ += known.contents;
}

void SearchEngine::lock(SharedId object) {
  show(objects_[index_of(object)].name);
  history().wants = object;
  suspend();
  history().wants.reset();
  shared(object).owner = &current();
  show(objects_[index_of(object)].contents);
}

void SearchEngine::release(SharedId object) {
  shared(object).owner = nullptr;
  refresh(object);
}

void SearchEngine::lock_when(SharedId object, SharedId condition, const std::function<bool()>& ready) {
  show(objects_[index_of(condition)].name);
  history().ready = &ready;
  history().condition = condition;
  lock(object);
  history().ready = nullptr;
  history().asleep = false;
}

void SearchEngine::notify(SharedId condition, bool all) {
  // Waking all needs no step of its own: any later, it would only reach waiters who have seen the change.
  if (!all) step(1);
  note_change(0);
  std::vector<History*> sleepers;
  for (History& past : histories_) {
    if (past.asleep && past.condition == condition) sleepers.push_back(&past);
  }
  if (!all && !sleepers.empty()) sleepers = {sleepers[search_.pick(sleepers.size())]};
  for (History* const sleeper : sleepers) sleeper->asleep = false;
}

void SearchEngine::poll_until(const std::function<bool()>& done) {
  const Digest on_entry = history().seen.then(0);
  Engine::poll_until([&] {
    history().seen = on_entry;
    const bool answer = done();
    if (!answer) history().seen = on_entry.then(1);
    return answer;
  });
}

bool SearchEngine::choose(bool /*guess*/) {
  const std::size_t choice = search_.pick(2);
  show(choice);
  return choice != 0;
}

StateWriter* SearchEngine::begin_checkpoint() {
  if (search_.coasting()) return nullptr;
  writer_.clear();
  return &writer_;
}

void SearchEngine::end_checkpoint(const Knowledge& earlier, std::string_view label) {
  writer_(earlier, std::hash<std::string_view>()(label));
  history().seen = Digest::of(writer_.words());
}

}  // namespace dagwright::check
