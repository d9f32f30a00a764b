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

  bool may_put_off_ends() const { return options.merge_states && !model.needs_flush; }
};

/// Is told what the actions of an execution read and wrote, over one stretch of its steps.
class Recorder {
 public:
  enum class Interest : std::uint8_t { not_yet, now, no_more };

  virtual ~Recorder() = default;

  /// Asked before each step, of which the start is number 0.
  virtual Interest interest(std::uint64_t step, Cells& cells) = 0;
  virtual void record(Action action, const Footprint& footprint, Facts facts) = 0;
};

/// One run of the program, under the schedule that a strategy picks.
class Execution {
 public:
  Execution(SearchContext& context, Strategy& strategy, Recorder* recorder = nullptr);

  /// Without it, findings have only their kind and their choices.
  void narrate() {
    narrated_ = true;
    monitor_.narrate_to(schedule_);
  }

  /// Returns false if it was cut off.
  bool run(Clock::time_point deadline = Clock::time_point::max());

  /// The first of each kind, in the order in which they showed.
  const std::vector<Finding>& findings() const { return findings_; }
  const Choices& choices() const { return engine_.choices(); }

  std::uint64_t steps() const { return steps_; }
  DriverCallCounts driver_calls() const { return driver_.calls(); }
  WorkCounts counters() const { return engine_.work_done(); }

 private:
  struct Device {
    const sim::ModelledDriver& driver;
    const SearchedExecutor& executor;

    auto fields() const { return std::tie(driver, executor.running()); }
  };

  struct DeviceWaiters {
    const sim::Streams& streams;

    void write_state(StateWriter& writer) const { streams.write_waiters(writer); }
  };

  template <class Perform>
  Facts recorded(Action action, const Perform& perform);
  void take(Action step);
  Survey survey();
  Facts status_of(const sim::Engine::Thread& thread);
  Facts device_status();
  void note(Finding::Kind kind);

  SearchContext& context_;
  Recorder* recorder_;
  bool recording_ = false;
  bool narrated_ = false;
  std::vector<std::string> schedule_;
  rules::Monitor monitor_;
  Cells cells_;
  SearchEngine engine_;
  SearchedExecutor executor_;
  sim::ModelledDriver driver_;
  const World world_;
  Device device_;
  DeviceWaiters device_waiters_;
  Cells::Slot device_cell_;
  Cells::Slot ordering_cell_;
  std::vector<CommandId> on_device_;
  std::optional<ThreadId> submitter_;  ///< One that the last survey found in a submission.
  std::vector<Finding> findings_;
  std::uint64_t steps_ = 0;
};

}  // namespace dagwright::check
