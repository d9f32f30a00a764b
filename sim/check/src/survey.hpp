#pragma once

#include <cstdint>

#include "dagwright/check/search.hpp"
#include "dagwright/small_vector.hpp"
#include "strategy.hpp"

namespace dagwright::check {

/// What an action reports. A step reports only `violation`; a status, the facts about its subject.
using Facts = std::uint32_t;

namespace fact {
enum : Facts {
  violation = 1U << 0,
  // Of a thread.
  alive = 1U << 1,
  enabled = 1U << 2,
  bound = 1U << 3,         ///< To move, which a sleeper whom only a spurious wake-up would move is not.
  runtime_busy = 1U << 4,  ///< Bound, and in the runtime's code.
  host_task_busy = 1U << 5,
  in_call = 1U << 6,
  submitting = 1U << 7,
  submitting_early = 1U << 8,  ///< Its command has a dependency that is not complete.
  watches_device = 1U << 9,    ///< It polls, is blocked on the device, or is about to ask it.
  held_back = 1U << 10,        ///< By back-pressure or by a hidden edge of the driver.
  // Of the device and the ordering rules.
  device_follows_host = 1U << 11,  ///< A command on the device must follow one that is not on it.
  pending_off_device = 1U << 12,
  ready_unstarted = 1U << 13,
  one_running = 1U << 14,  ///< This bit and those above it count the operations that are running.
};
}  // namespace fact

/// Judges a state by the statuses of its threads, in order of id, and then of its device: which steps can
/// follow, and what is wrong with it.
class Survey {
 public:
  void add_thread(std::uint64_t id, Facts status) {
    facts_ |= status;
    if ((status & fact::enabled) != 0) steps_.push_back({Action::Kind::thread_step, id});
  }

  void add_device(Facts status, bool may_put_off_ends) {
    facts_ |= status;
    if (may_put_off_ends && device_can_wait()) return;
    for (std::uint64_t operation = 0; operation < running(); ++operation)
      steps_.push_back({Action::Kind::device_step, operation});
  }

  std::span<const Action> steps() const { return {steps_.data(), steps_.size()}; }
  bool is_over() const { return !has(fact::alive) && running() == 0; }
  bool is_deadlock() const { return has(fact::alive) && !has(fact::bound) && running() == 0; }

  /// While the device runs, a blocked submission is a fault only if it cannot be put down to back-pressure.
  bool blocks_a_submission() const {
    return !has(fact::runtime_busy) &&
           (running() == 0 ? has(fact::submitting) : has(fact::submitting_early) && !has(fact::held_back));
  }

  bool strands_a_command() const {
    return has(fact::ready_unstarted) && has(fact::alive) && running() == 0 &&
           !has(fact::runtime_busy | fact::host_task_busy | fact::in_call);
  }

 private:
  bool has(Facts any) const { return (facts_ & any) != 0; }
  std::uint64_t running() const { return facts_ / fact::one_running; }

  /// A partial-order reduction. The end of a device operation commutes with every step that does not look at
  /// the device, and a late end is the worst case for the ordering rules, so it is put off unless that could
  /// hide something: an answer, a start ahead of a command that the device does not hold, or a stall.
  bool device_can_wait() const {
    return has(fact::bound) && !has(fact::watches_device | fact::device_follows_host) &&
           (has(fact::runtime_busy) || !has(fact::pending_off_device | fact::submitting));
  }

  Facts facts_ = 0;
  SmallVector<Action, 4> steps_;
};

}  // namespace dagwright::check
