#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <vector>

#include "dagwright/sim/engine.hpp"
#include "strategy.hpp"

namespace dagwright::check {

/// The digests that the last execution computed, in order. While an execution repeats it, they need not be
/// computed again.
using DigestMemo = std::vector<Digest>;

/// Runs fibers one step at a time, in the order that a search picks, and keeps a digest of their state.
///
/// Stacks are never hashed. A fiber is deterministic, so its state follows from its last checkpoint and all
/// that the seams have shown it since; the digest holds those, and the shared objects.
///
/// A waiter whose predicate is false goes to sleep at once, which is the worst case for a lost wake-up. Once
/// it is true the waiter may always proceed, as after a spurious wake-up, but is bound to only if notified.
class SearchEngine final : public sim::Engine {
 public:
  SearchEngine(const CostModel& model, sim::StackPool& stacks, Strategy& strategy, DigestMemo& memo);

  /// Asks the strategy, if there is a choice.
  std::size_t pick(std::size_t options, std::span<const std::uint64_t> actors = {});
  /// `compute` must depend only on the execution so far.
  template <class Compute>
  Digest recall_or(const Compute& compute) {
    if (coasting()) return compute();
    if (!replaying()) {
      memo_.resize(recalled_);
      memo_.push_back(compute());
    }
    return memo_.at(recalled_++);
  }
  const Choices& choices() const { return choices_; }

  /// Replaces the list with the fibers that can take a step. Returns whether any of them is bound to.
  bool list_enabled(std::vector<Thread*>& enabled);
  void take_step(Thread& thread) { resume(thread); }
  /// As of the last `list_enabled`.
  bool is_bound(const Thread& thread) const { return histories_[thread.index].bound; }
  using Engine::all_ended;
  using Engine::threads;
  Digest digest();

  Nanoseconds now() override { return 0; }
  void work(Nanoseconds /*time_ns*/) override { step(0); }
  void sleep(Nanoseconds /*time_ns*/) override { step(0); }
  void poll_until(const std::function<bool()>& done) override;

  SharedId attach(SharedContents contents) override;
  void detach(SharedId object) override;
  void lock(SharedId object) override;
  void lock_uncontended(SharedId object) override;
  void lock_when(SharedId object, SharedId condition, const std::function<bool()>& ready) override;
  void notify(SharedId condition, bool all) override;
  bool choose(bool guess) override;
  bool has_tiny_limits() override { return tiny_limits_; }
  void charge(Work /*kind*/, std::uint64_t /*count*/) override {}
  StateWriter* begin_checkpoint() override;
  void end_checkpoint(const Knowledge& earlier, std::string_view label) override;
  Knowledge knowledge() override;

  void step(std::uint64_t what) override;
  void show(std::uint64_t value) override { show(Digest{value, 0}); }

 private:
  struct History {
    Digest seen;
    std::uint64_t objects_made = 0;
    std::optional<SharedId> wants;                 ///< The lock that its next step takes.
    const std::function<bool()>* ready = nullptr;  ///< If it waits for a condition, the predicate.
    SharedId condition{};
    bool asleep = false;
    bool bound = false;
  };

  struct ObjectDigest {
    Digest name;      ///< From its maker and that fiber's count, so the same under every schedule.
    Digest contents;  ///< With the name, as of the last unlock.
  };

  void make_runnable(Thread& thread, Nanoseconds delay_ns) override;
  void release(SharedId object) override;

  History& history() { return histories_[current().index]; }
  bool coasting() const { return strategy_.phase() == Strategy::Phase::coasting; }
  bool replaying() const { return strategy_.phase() == Strategy::Phase::replaying; }
  void show(const Digest& value);
  void refresh(SharedId object);

  Strategy& strategy_;
  DigestMemo& memo_;
  std::size_t recalled_ = 0;
  Choices choices_;
  bool tiny_limits_ = false;
  std::deque<Thread*> woken_;  ///< New or unparked, and not yet at their next step.
  std::deque<History> histories_;
  std::vector<ObjectDigest> objects_;
  Digest all_objects_;
  StateWriter writer_;
};

}  // namespace dagwright::check
