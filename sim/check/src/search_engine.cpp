#include "search_engine.hpp"

#include <array>
#include <stdexcept>

namespace dagwright::check {

SearchEngine::SearchEngine(const CostModel& model, sim::StackPool& stacks, Strategy& strategy,
                           DigestMemo& memo)
    : Engine(model, stacks), strategy_(strategy), memo_(memo) {
  tiny_limits_ = pick(2) == 1;
}

std::size_t SearchEngine::pick(std::size_t options, std::span<const std::uint64_t> actors) {
  return options == 1 ? 0
                      : choices_.emplace_back(static_cast<std::uint32_t>(strategy_.pick(options, actors)));
}

bool SearchEngine::list_enabled(std::vector<Thread*>& enabled) {
  // Until its next step a fiber touches nothing shared, so there is no choice in when it gets there.
  for (; !woken_.empty(); woken_.pop_front()) resume(*woken_.front());

  enabled.clear();
  bool any_is_bound = false;
  for (Thread& thread : threads()) {
    History& past = histories_[thread.index];
    past.bound = false;
    if (thread.ended || thread.parked || (past.wants && shared(*past.wants).owner != nullptr)) continue;
    if (past.ready != nullptr && !(*past.ready)()) {
      past.asleep = true;
      continue;
    }
    enabled.push_back(&thread);
    past.bound = !past.asleep;
    any_is_bound |= past.bound;
  }
  return any_is_bound;
}

Digest SearchEngine::digest() {
  Digest sum = all_objects_.then(tiny_limits_ ? 1 : 0);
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
  if (in_fiber() && !coasting()) history().seen = recall_or([&] { return history().seen.then(value); });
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
  if (coasting() || contents.value == nullptr) return;
  ObjectDigest& known = objects_[index_of(object)];
  all_objects_ -= known.contents;
  known.contents = recall_or([&] {
    writer_.clear();
    writer_(known.name);
    contents.write_state(contents.value, writer_);
    return Digest::of(writer_.words());
  });
  all_objects_ += known.contents;
}

void SearchEngine::lock(SharedId object) {
  show(objects_[index_of(object)].name);
  history().wants = object;
  suspend();
  history().wants.reset();
  lock_uncontended(object);
}

void SearchEngine::lock_uncontended(SharedId object) {
  if (shared(object).owner != nullptr)
    throw std::logic_error("a lock that was said to be uncontended is taken");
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
  if (!all && !sleepers.empty()) sleepers = {sleepers[pick(sleepers.size())]};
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
  const std::size_t choice = pick(2);
  show(choice);
  return choice != 0;
}

StateWriter* SearchEngine::begin_checkpoint() {
  if (replaying()) history().seen = memo_.at(recalled_++);
  if (replaying() || coasting()) return nullptr;
  writer_.clear();
  return &writer_;
}

void SearchEngine::end_checkpoint(const Knowledge& earlier, std::string_view label) {
  writer_(earlier, std::hash<std::string_view>()(label));
  history().seen = recall_or([&] { return Digest::of(writer_.words()); });
}

Knowledge SearchEngine::knowledge() {
  return {history().seen.low + index_of(current().id), history().seen.high};
}

}  // namespace dagwright::check
