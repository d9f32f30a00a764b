#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <queue>
#include <tuple>
#include <vector>

#include "dagwright/sim/engine.hpp"
#include "dagwright/sim/simulation.hpp"

namespace dagwright::sim {

/// Runs whichever fiber or alarm is earliest in virtual time. A fiber runs ahead of the others until its next
/// step, which nobody can observe.
class TimedEngine final : public Engine {
 public:
  class Alarm {
   public:
    virtual void ring(std::uint64_t payload) = 0;

   protected:
    ~Alarm() = default;
  };

  /// The seed orders fibers that are due in the same nanosecond.
  TimedEngine(const CostModel& model, StackPool& stacks, std::uint64_t seed);

  /// The budget is real time.
  Ending run(std::optional<std::chrono::nanoseconds> budget);
  void set_alarm(Nanoseconds time_ns, Alarm& alarm, std::uint64_t payload);

  Nanoseconds now() override { return now_ns_; }
  void work(Nanoseconds time_ns) override;
  void sleep(Nanoseconds time_ns) override;

  void lock(SharedId object) override;
  void lock_uncontended(SharedId object) override { lock(object); }
  void lock_when(SharedId object, SharedId condition, const std::function<bool()>& ready) override;
  void notify(SharedId condition, bool all) override;
  bool choose(bool guess) override { return guess; }
  bool has_tiny_limits() override { return false; }
  void charge(Work kind, std::uint64_t count) override;
  StateWriter* begin_checkpoint() override { return nullptr; }
  void end_checkpoint(const Knowledge& /*earlier*/, std::string_view /*label*/) override {}
  Knowledge knowledge() override { return {}; }

  void yield() override { catch_up(); }
  void glance(SharedId /*object*/) override {}
  void enter_driver(std::optional<DriverCall> /*call*/) override { catch_up(); }
  bool flushes_unasked() const override { return model().flushes_itself; }
  void catch_up() override;
  void spend(Nanoseconds time_ns) override;

 private:
  struct Due {
    Nanoseconds time_ns;
    std::uint64_t rank;  ///< Alarms come first, in the order in which they were set.
    Thread* thread;
    Alarm* alarm;
    std::uint64_t payload;

    bool operator>(const Due& other) const {
      return std::tie(time_ns, rank) > std::tie(other.time_ns, other.rank);
    }
  };

  void make_runnable(Thread& thread, Nanoseconds delay_ns) override;
  void release(SharedId object) override;
  bool is_out_of_budget();

  std::uint64_t seed_;
  Nanoseconds now_ns_ = 0;
  std::priority_queue<Due, std::vector<Due>, std::greater<>> agenda_;
  std::uint64_t alarms_set_ = 0;
  std::vector<Nanoseconds> core_free_at_ns_;
  std::optional<std::chrono::steady_clock::time_point> deadline_;
  std::uint32_t spendings_ = 0;
  bool has_submitted_ = false;
  bool out_of_budget_ = false;
};

}  // namespace dagwright::sim
