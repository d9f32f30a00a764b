#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "dagwright/rules/monitor.hpp"
#include "dagwright/sim/modelled_driver.hpp"
#include "search_engine.hpp"

namespace dagwright::check {

using Clock = std::chrono::steady_clock;

/// Starts each operation as early as the device may, which is the worst case for the ordering rules, and
/// leaves its end to the search.
class SearchedExecutor final : public sim::Executor {
 public:
  explicit SearchedExecutor(Observer& observer) : observer_(observer) {}

  void begin(sim::Streams& streams, sim::Running operation) override;
  void finish(sim::Streams& streams, std::size_t index);
  const std::vector<sim::Running>& running() const { return running_; }

 private:
  Observer& observer_;
  std::vector<sim::Running> running_;
};

/// What the executions of one search share.
struct SearchContext {
  const CostModel& model;
  const SearchOptions& options;
  const Program& program;
  sim::StackPool stacks{};
  DigestMemo memo{};
};

/// One run of the program, under the schedule that a strategy picks.
class Execution {
 public:
  /// If `narrated`, findings carry their schedule.
  Execution(SearchContext& context, Strategy& strategy, bool narrated = false);

  /// Returns false if it was cut off.
  bool run(Clock::time_point deadline = Clock::time_point::max());

  /// The first of each kind, in the order in which they showed.
  const std::vector<Finding>& findings() const { return findings_; }
  /// Whether the strategy had reached the finding on purpose, rather than by coasting.
  bool reached(Finding::Kind kind) const { return (reached_kinds_ >> index_of(kind) & 1U) != 0; }
  std::uint64_t steps() const { return steps_; }
  DriverCallCounts driver_calls() const { return driver_.calls(); }
  WorkCounts counters() const { return engine_.work_done(); }

 private:
  /// What the threads are doing, if the runtime has nothing left to do by itself.
  struct Lull {
    bool host_task_can_move = false;
    bool any_in_call = false;
    std::optional<ThreadId> blocked_submitter;
  };

  std::optional<Lull> lull();
  bool device_can_wait();
  void take_step(const std::vector<sim::Engine::Thread*>& enabled, bool any_is_bound);
  void look_for_stalls();
  void note(Finding::Kind kind, std::string explanation, rules::WaitForGraph graph = {});
  Digest digest();

  SearchContext& context_;
  Strategy& strategy_;
  std::vector<std::string> schedule_;
  rules::Monitor monitor_;
  SearchEngine engine_;
  SearchedExecutor executor_;
  sim::ModelledDriver driver_;
  StateWriter writer_;
  std::vector<std::uint64_t> actors_;
  std::vector<CommandId> on_device_;
  std::vector<Finding> findings_;
  std::uint64_t steps_ = 0;
  std::uint32_t reached_kinds_ = 0;
};

}  // namespace dagwright::check
