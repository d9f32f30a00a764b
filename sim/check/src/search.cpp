#include "dagwright/check/search.hpp"

#include <algorithm>
#include <vector>

#include "dagwright/rules/monitor.hpp"
#include "dagwright/sim/modelled_driver.hpp"
#include "depth_first.hpp"
#include "search_engine.hpp"

namespace dagwright::check {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::uint64_t steps_between_looks_at_the_clock = 256;
/// Guards against a program that never ends. Reaching it is never a pass.
constexpr std::uint64_t max_steps_per_execution = 10'000'000;

/// Starts each operation as early as the device may, which is the worst case for the ordering rules, and
/// leaves its end to the search.
class SearchedExecutor final : public sim::Executor {
 public:
  explicit SearchedExecutor(Observer& observer) : observer_(observer) {}

  void begin(sim::Streams& streams, sim::Running operation) override {
    const auto before = [](sim::Running one, sim::Running other) { return one.fields() < other.fields(); };
    running_.insert(std::lower_bound(running_.begin(), running_.end(), operation, before), operation);
    observer_.started(streams.operation(operation).command);
  }

  void finish(sim::Streams& streams, std::size_t index) {
    const sim::Running operation = running_[index];
    running_.erase(running_.begin() + static_cast<std::ptrdiff_t>(index));
    observer_.finished(streams.operation(operation).command);
    streams.finish(operation);
  }

  const std::vector<sim::Running>& running() const { return running_; }

 private:
  Observer& observer_;
  std::vector<sim::Running> running_;
};

class Execution {
 public:
  Execution(const CostModel& model, const SearchOptions& options, sim::StackPool& stacks, DepthFirst& search)
      : options_(options),
        search_(search),
        engine_(model, stacks, search),
        executor_(monitor_),
        driver_(engine_, executor_, options.devices) {}

  /// Returns false if it was cut off.
  bool run(const std::function<void(const World&)>& program) {
    const World world{engine_, driver_, &monitor_, options_.shared_context};
    engine_.spawn("main", [&] { program(world); });
    std::vector<sim::Engine::Thread*> enabled;
    for (std::uint64_t steps = 0; steps < max_steps_per_execution; ++steps) {
      const bool can_move = engine_.list_enabled(enabled) || !executor_.running().empty();
      const std::size_t options = enabled.size() + executor_.running().size();
      if (!can_move || monitor_.violation()) return true;
      if (options > 1 && options_.merge_states && search_.exploring()) search_.visit(digest());
      if (search_.states() > options_.max_states) return false;
      if (steps % steps_between_looks_at_the_clock == 0 && Clock::now() > options_.deadline) return false;
      const std::size_t choice = search_.pick(options);
      if (choice < enabled.size()) {
        engine_.take_step(*enabled[choice]);
      } else {
        executor_.finish(driver_.streams(), choice - enabled.size());
      }
    }
    return false;
  }

  std::optional<Finding> finding() const {
    if (monitor_.violation()) return Finding{Finding::Kind::misordered, *monitor_.violation() + "\n"};
    if (engine_.all_ended()) return std::nullopt;
    return Finding{Finding::Kind::deadlock, rules::explain(monitor_.wait_for_graph())};
  }

  DriverCallCounts driver_calls() const { return driver_.calls(); }

 private:
  Digest digest() {
    writer_.clear();
    writer_(engine_.digest(), driver_, executor_.running(), monitor_);
    return Digest::of(writer_.words());
  }

  const SearchOptions& options_;
  DepthFirst& search_;
  rules::Monitor monitor_;
  SearchEngine engine_;
  SearchedExecutor executor_;
  sim::ModelledDriver driver_;
  StateWriter writer_;
};

}  // namespace

SearchResult search(const CostModel& model, const SearchOptions& options,
                    const std::function<void(const World&)>& program) {
  SearchResult result;
  sim::StackPool stacks;
  DepthFirst depth_first;
  Clock::time_point last_progress = Clock::now();
  do {
    Execution execution(model, options, stacks, depth_first);
    const bool ran_to_its_end = execution.run(program);
    ++result.executions;
    result.states = depth_first.states();
    result.driver_calls += execution.driver_calls();
    if (!ran_to_its_end || (!options.merge_states && result.executions > options.max_states)) return result;
    if (options.progress && Clock::now() - last_progress > std::chrono::seconds(1)) {
      options.progress(result.states);
      last_progress = Clock::now();
    }
    result.finding = execution.finding();
  } while (!result.finding && depth_first.backtrack());
  result.verdict = result.finding ? Verdict::faulty : Verdict::proved;
  return result;
}

}  // namespace dagwright::check
