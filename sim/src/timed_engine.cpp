#include "timed_engine.hpp"

#include <algorithm>
#include <utility>

#include "dagwright/error.hpp"
#include "dagwright/seams/guarded.hpp"

namespace dagwright::sim {
namespace {

/// About a century, which leaves room for what may be spent between two checks.
constexpr Nanoseconds last_time_ns = Nanoseconds{3'000'000'000} * 1'000'000'000;
constexpr std::uint32_t spendings_between_checks = 16;
constexpr std::uint64_t first_fiber_rank = std::uint64_t{1} << 63;

}  // namespace

TimedEngine::TimedEngine(const CostModel& model, StackPool& stacks, std::uint64_t seed)
    : Engine(model, stacks), seed_(seed), core_free_at_ns_(cores()) {}

Ending TimedEngine::run(std::optional<std::chrono::nanoseconds> budget) {
  if (budget) deadline_ = std::chrono::steady_clock::now() + *budget;
  while (!agenda_.empty() && !is_out_of_budget()) {
    const Due due = agenda_.top();
    agenda_.pop();
    now_ns_ = due.time_ns;
    if (due.thread != nullptr) {
      resume(*due.thread);
    } else {
      due.alarm->ring(due.payload);
    }
    if (now_ns_ > last_time_ns) throw InputError("the run passes the limit of 95 years of virtual time");
  }
  if (out_of_budget_) return Ending::out_of_budget;
  return all_ended() ? Ending::completed : Ending::deadlock;
}

bool TimedEngine::is_out_of_budget() {
  out_of_budget_ = out_of_budget_ || (deadline_ && std::chrono::steady_clock::now() > *deadline_);
  return out_of_budget_;
}

void TimedEngine::set_alarm(Nanoseconds time_ns, Alarm& alarm, std::uint64_t payload) {
  agenda_.push({time_ns, alarms_set_++, nullptr, &alarm, payload});
}

void TimedEngine::make_runnable(Thread& thread, Nanoseconds delay_ns) {
  constexpr std::uint64_t odd_scrambler = 0x9e3779b97f4a7c15;
  const std::uint64_t rank = ((thread.index ^ seed_) + seed_) * odd_scrambler;
  agenda_.push({now_ns_ + delay_ns, first_fiber_rank | rank >> 1, &thread, nullptr, 0});
}

void TimedEngine::catch_up() {
  if (agenda_.empty() || agenda_.top().time_ns > now_ns_) return;
  make_runnable(current(), 0);
  suspend();
}

void TimedEngine::spend(Nanoseconds time_ns) {
  now_ns_ += time_ns;
  if (++spendings_ % spendings_between_checks != 0) return;
  if (is_out_of_budget() || now_ns_ > last_time_ns) suspend();
}

void TimedEngine::charge(Work kind, std::uint64_t count) {
  if (kind == Work::submit && !std::exchange(has_submitted_, true))
    now_ns_ += model().scheduler.cold_starts_ns / 1000;
  spend(model().cost_of(kind, count));
}

void TimedEngine::work(Nanoseconds time_ns) {
  catch_up();
  Nanoseconds& core = *std::ranges::min_element(core_free_at_ns_);
  core = std::max(core, now_ns_) + time_ns;
  spend(core - now_ns_);
  catch_up();
}

void TimedEngine::sleep(Nanoseconds time_ns) {
  spend(time_ns);
  catch_up();
}

void TimedEngine::lock(SharedId object) {
  catch_up();
  Shared& state = shared(object);
  for (const int pauses : Mutex::pauses_before_try) {
    if ((state.owner == nullptr && state.free_at_ns <= now_ns_) || model().pause_ns == 0) break;
    sleep(pauses * model().pause_ns);
  }
  while (state.owner != nullptr) {
    state.waiters.push_back(&current());
    park();
  }
  state.owner = &current();
  if (state.free_at_ns > now_ns_) now_ns_ = state.free_at_ns + model().lock_handoff_ns;
  const bool moves = std::exchange(state.last_owner, state.owner) != state.owner;
  spend(model().lock_ns + (moves ? model().scheduler.lock_moves_ns / 1000 : 0));
}

void TimedEngine::release(SharedId object) {
  Shared& state = shared(object);
  state.owner = nullptr;
  state.free_at_ns = now_ns_;
  if (state.waiters.empty()) return;
  unpark(*state.waiters.front(), model().lock_handoff_ns);
  state.waiters.erase(state.waiters.begin());
}

void TimedEngine::lock_when(SharedId object, SharedId condition, const std::function<bool()>& ready) {
  for (lock(object); !ready(); lock(object)) {
    shared(condition).waiters.push_back(&current());
    release(object);
    park();
  }
}

void TimedEngine::notify(SharedId condition, bool all) {
  catch_up();
  note_change(model().wake_spinning_ns);
  std::vector<Thread*>& waiters = shared(condition).waiters;
  // As on hardware, every spinner sees it, and it wakes a sleeper besides.
  bool wakes_a_sleeper = false;
  std::erase_if(waiters, [&](Thread* waiter) {
    const bool spinning = now_ns_ - waiter->parked_at_ns < Condition::spin_ns;
    if (!spinning && std::exchange(wakes_a_sleeper, true) && !all) return false;
    const bool yielding = now_ns_ - waiter->parked_at_ns > Condition::eager_tries * model().pause_ns;
    const Nanoseconds spinner_ns = model().wake_spinning_ns + (yielding ? model().wake_yielding_ns : 0);
    unpark(*waiter, spinning ? spinner_ns : model().wake_sleeping_ns);
    return true;
  });
  if (wakes_a_sleeper) spend(model().wake_call_ns);
}

}  // namespace dagwright::sim
