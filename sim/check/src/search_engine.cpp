#include "search_engine.hpp"

#include <array>
#include <utility>

namespace dagwright::check {

void SearchEngine::list_enabled(std::vector<Thread*>& enabled) {
  enabled.clear();
  for (Thread& thread : threads()) {
    const std::optional<SharedId> wants = histories_[thread.index].wants;
    if (!thread.ended && !thread.parked && (!wants || shared(*wants).owner == nullptr))
      enabled.push_back(&thread);
  }
}

Digest SearchEngine::digest() {
  Digest sum = all_objects_;
  for (const Thread& thread : threads()) {
    const History& past = histories_[thread.index];
    writer_.clear();
    writer_(thread.id, thread.ended);
    if (!thread.ended)
      writer_(past.seen, past.objects_made, thread.parked, thread.saw_change, thread.awaits_change,
              past.wants.has_value());
    sum += Digest::of(writer_.words());
  }
  return sum;
}

void SearchEngine::make_runnable(Thread& thread, Nanoseconds /*delay_ns*/) {
  if (thread.index < histories_.size()) return;
  // A new thread's closure holds whatever its parent put there, which follows from what the parent has seen.
  histories_.push_back({in_fiber() ? history().seen : Digest{}, 0, std::nullopt});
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

void SearchEngine::lock(SharedId object, bool look) {
  show(objects_[index_of(object)].name);
  history().wants = object;
  suspend();
  take_wanted();
  if (look) show(objects_[index_of(object)].contents);
}

void SearchEngine::take_wanted() { shared(*std::exchange(history().wants, std::nullopt)).owner = &current(); }

void SearchEngine::release(SharedId object) {
  shared(object).owner = nullptr;
  refresh(object);
}

void SearchEngine::wait(SharedId condition, SharedId object, const std::function<bool()>& ready) {
  // A predicate that says no leaves nothing behind, so a waiter's state is the same however often it woke.
  const Digest on_entry = history().seen;
  while (!ready()) {
    history().seen = on_entry;
    show(objects_[index_of(condition)].name);
    history().wants = object;
    sleep_on(condition, object);
    take_wanted();
  }
  history().seen = on_entry;
  show(objects_[index_of(object)].contents);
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
