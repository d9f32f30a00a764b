#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <optional>
#include <set>
#include <vector>

#include "cells.hpp"
#include "dagwright/rules/monitor.hpp"
#include "dagwright/sim/engine.hpp"
#include "survey.hpp"

namespace dagwright::check {

/// Runs fibers one step at a time, and tells `Cells` what each step reads and writes.
///
/// Stacks are never hashed. A fiber is deterministic, so its state follows from its last checkpoint and all
/// that the seams have shown it since; its cell holds a digest of those.
///
/// A waiter whose predicate is false goes to sleep at once, which is the worst case for a lost wake-up. Once
/// it is true the waiter may always proceed, as after a spurious wake-up, but is bound to only if notified.
class SearchEngine final : public sim::Engine {
 public:
  /// A thread's cell includes what the monitor knows of it.
  SearchEngine(const CostModel& model, sim::StackPool& stacks, Strategy& strategy, Cells& cells,
               const rules::Monitor& monitor);

  /// The cells that `update_device` and every call of the driver update.
  void set_device(Cells::Slot device, Cells::Slot waiters) { device_cells_ = {device, waiters}; }
  void update_device();

  /// From now on the cells' values are meaningless, which saves time.
  void stop_hashing() { hashing_ = false; }

  /// Asks the strategy, if there is a choice.
  std::size_t pick(std::size_t options, std::span<const Action> steps = {});
  const Choices& choices() const { return choices_; }

  /// In order of id.
  const std::vector<Thread*>& threads_by_id() const { return by_id_; }

  /// The facts that need no monitor. It puts a waiter whose predicate is false to sleep.
  Facts status(const Thread& thread);

  /// Every step begins with this and ends with `end_step`.
  void begin_step();
  void take_step(ThreadId thread);
  void end_step();

  Nanoseconds now() override { return 0; }
  void work(Nanoseconds /*time_ns*/) override { yield(); }
  void sleep(Nanoseconds /*time_ns*/) override { yield(); }
  void join(ThreadId thread) override;
  void poll_until(const std::function<bool()>& done) override;

  SharedId attach(SharedContents contents) override;
  void detach(SharedId object) override;
  void glance(SharedId object) override;
  void lock(SharedId object) override;
  void lock_uncontended(SharedId object) override;
  void lock_when(SharedId object, SharedId condition, const std::function<bool()>& ready) override;
  void notify(SharedId condition, bool all) override;
  void yield() override { pause(0); }
  bool choose(bool guess) override;
  bool has_tiny_limits() override;
  void charge(Work kind, std::uint64_t count) override;
  StateWriter* begin_checkpoint() override;
  void end_checkpoint(const Knowledge& earlier, std::string_view label) override;
  Knowledge knowledge() override;

  void enter_driver(std::optional<DriverCall> call) override;
  void show(std::uint64_t value) override { show(Digest{value, 0}); }

 private:
  /// What a fiber is doing with the device.
  enum class Errand : std::uint8_t { none, pausing, adding, asking, awaiting };

  struct History {
    const Thread& thread;
    const rules::Monitor& monitor;
    Digest seen;
    Cells::Slot cell{};
    Cells::Slot asleep_cell{};
    bool asleep = false;
    std::uint64_t first_lock = 0;
    std::uint64_t objects_made = 0;
    Errand errand = Errand::none;
    std::optional<SharedId> wants;                 ///< The lock that its next step takes.
    const std::function<bool()>* ready = nullptr;  ///< If it waits for a condition, the predicate.
    SharedId condition{};

    void write_state(StateWriter& writer) const;
  };

  struct Object {
    std::uint64_t name = 0;  ///< From its maker and that fiber's count, so the same under every schedule.
    Cells::Slot cell{};
    Digest contents;  ///< As of the last unlock.
    bool locked = false;
    std::set<ThreadId> sleepers;

    auto fields() const { return std::tie(contents, locked, sleepers); }
  };

  void make_runnable(Thread& thread, Nanoseconds delay_ns) override;
  void release(SharedId object) override;

  History& history() { return histories_[current().index]; }
  Object& object_of(SharedId object) { return objects_[index_of(object)]; }
  void show(const Digest& value);
  void pause(std::uint64_t reason);
  void run(Thread& thread);
  void refresh(SharedId object);
  History& history_of(ThreadId thread);
  void set_asleep(History& waiter, bool asleep);

  Strategy& strategy_;
  Cells& cells_;
  const rules::Monitor& monitor_;
  bool hashing_ = true;
  Choices choices_;
  std::optional<bool> tiny_limits_;  ///< Chosen when it first matters.
  std::set<ThreadId> pollers_;
  Cells::Slot limits_cell_{};
  Cells::Slot pollers_cell_{};
  std::array<Cells::Slot, 2> device_cells_{};
  std::vector<Thread*> woken_;  ///< New or unparked, and not yet at their next step.
  std::vector<Thread*> by_id_;
  std::deque<History> histories_;
  std::deque<Object> objects_;
  StateWriter writer_;
};

}  // namespace dagwright::check
