#include "dagwright/sim/engine.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace dagwright::sim {

ThreadId Engine::spawn(std::string name, std::function<void()> body, ThreadRole role) {
  if (in_fiber()) spend(model_.thread_start_ns);
  const auto namesakes = std::count_if(threads_.begin(), threads_.end(),
                                       [&](const Thread& other) { return other.name == name; });
  Thread& thread = threads_.emplace_back(stacks_, [this, body = std::move(body)] {
    try {
      body();
    } catch (...) {
      escaped_ = std::current_exception();
    }
    current().ended = true;
    ++ended_;
    if (current().joiner != nullptr) unpark(*current().joiner, model_.wake_spinning_ns);
  });
  thread.index = threads_.size() - 1;
  thread.id = ThreadId{std::hash<std::string>()(name) + static_cast<std::uint64_t>(namesakes)};
  thread.role = role;
  thread.name = std::move(name);
  show(index_of(thread.id));
  make_runnable(thread, in_fiber() ? model_.thread_start_ns : 0);
  return thread.id;
}

void Engine::join(ThreadId thread) {
  Thread& joined = *std::ranges::find_if(threads_, [&](const Thread& other) { return other.id == thread; });
  show(index_of(thread));
  if (!joined.ended) {
    joined.joiner = &current();
    park();
  }
  show(0);
}

void Engine::poll_until(const std::function<bool()>& done) {
  Thread& self = current();
  pollers_.push_back(&self);
  self.polling = true;
  for (self.saw_change = false; !done(); self.saw_change = false) {
    if (self.saw_change) continue;
    self.awaits_change = true;
    park();
  }
  self.polling = false;
  self.saw_change = false;
  std::erase(pollers_, &self);
}

void Engine::note_change(Nanoseconds delay_ns) {
  for (Thread* const poller : pollers_) {
    poller->saw_change = true;
    if (std::exchange(poller->awaits_change, false)) unpark(*poller, delay_ns);
  }
}

SharedId Engine::attach(SharedContents contents) {
  if (free_ids_.empty()) {
    free_ids_.push_back(static_cast<SharedId>(shared_.size()));
    shared_.emplace_back();
  }
  const SharedId id = free_ids_.back();
  free_ids_.pop_back();
  shared(id).contents = contents;
  return id;
}

void Engine::detach(SharedId object) { free_ids_.push_back(object); }

void Engine::unlock(SharedId object) {
  release(object);
  // Were a poll's own locking to count as a change, two pollers would keep each other awake for ever.
  if (!pollers_.empty() && !current().polling) note_change(model_.wake_spinning_ns);
}

void Engine::park() {
  current().parked = true;
  current().parked_at_ns = now();
  suspend();
}

void Engine::unpark(Thread& thread, Nanoseconds delay_ns) {
  thread.parked = false;
  // A fiber runs ahead of the others between its steps, and cannot wake before it went to sleep.
  make_runnable(thread, std::max(delay_ns, thread.parked_at_ns - now()));
}

Engine::Thread& Engine::current() {
  if (current_ == nullptr) throw std::logic_error("a simulated runtime was used from outside its simulation");
  return *current_;
}

void Engine::resume(Thread& thread) {
  current_ = &thread;
  thread.fiber.resume();
  current_ = nullptr;
  if (escaped_) std::rethrow_exception(std::exchange(escaped_, nullptr));
}

}  // namespace dagwright::sim
