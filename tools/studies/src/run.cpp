#include "dagwright/studies/run.hpp"

#include <algorithm>
#include <array>
#include <vector>

namespace dagwright::studies {
namespace {

/// A simulation repeats itself exactly, so the monitor's cost is paid only when there is a hang to explain.
RunResult simulate(const scenarios::Scenario& scenario, Machine& machine, OpenOptions options,
                   const RunRequest& request) {
  RunResult result = run_once(scenario, machine, request.cold, request.timeline);
  if (result.outcome != Outcome::deadlock) return result;
  options.monitor = true;
  options.budget_ns.reset();
  Machine monitored = open(options);
  return run_once(scenario, monitored, request.cold);
}

RunResult measure(const scenarios::Scenario& scenario, Machine& machine, const OpenOptions& options,
                  const RunRequest& request) {
  std::vector<RunResult> results;
  const std::uint32_t warm_ups = request.runs && !request.cold ? 1 : 0;
  for (std::uint32_t run = 0; run < warm_ups + request.runs.value_or(1); ++run) {
    if (request.cold && run > 0) machine = open(options);
    RunResult result = run_once(scenario, machine, request.cold);
    if (result.outcome != Outcome::completed) return result;
    if (run >= warm_ups) results.push_back(std::move(result));
  }
  if (request.timeline != nullptr) {
    OpenOptions timed = options;
    timed.timed = true;
    machine = open(timed);
    if (RunResult recorded = run_once(scenario, machine, request.cold, request.timeline);
        recorded.outcome != Outcome::completed)
      return recorded;
  }
  return median_of(std::move(results));
}

}  // namespace

std::string_view name_of(Outcome outcome) {
  constexpr std::array<std::string_view, 5> names{"completed", "deadlock", "wrong-data", "device-error",
                                                  "out-of-budget"};
  return names.at(index_of(outcome));
}

OpenOptions options_for(const scenarios::Scenario& scenario, OpenOptions options) {
  options.devices = scenario.devices;
  options.shared_context = scenario.shared_context;
  options.monitor = !is_simulated(options.device);
  // With no sub-ranges, every word lies at the start of its allocation, and nothing reads the other bytes.
  if (std::ranges::none_of(scenario.objects,
                           [](const scenarios::StorageObject& object) { return object.is_sub_range; }))
    options.carried_bytes = sizeof(std::uint64_t);
  return options;
}

RunResult run_once(const scenarios::Scenario& scenario, Machine& machine, bool cold,
                   rules::Timeline* timeline) {
  RunResult result;
  result.device = machine.describe();
  scenarios::PlayOptions options;
  options.cold = cold;
  options.when_complete = [&] { result.device_span_ns = machine.device_span_ns(); };
  RunReport report;
  try {
    const auto program = [&](Runtime& runtime) { result.play = play(scenario, runtime, options); };
    report = timeline != nullptr ? machine.record(program, *timeline) : machine.run(program);
  } catch (const DeviceError& error) {
    return {Outcome::device_error, error.what(), result.device};
  }

  if (timeline != nullptr && report.ending == RunReport::Ending::completed)
    timeline->played = {result.play.ended_at_ns - result.play.elapsed_ns, result.play.ended_at_ns};
  result.fastest_ns = result.slowest_ns = result.play.elapsed_ns;
  result.explanation = report.explanation;
  if (report.ending == RunReport::Ending::deadlock) {
    result.outcome = Outcome::deadlock;
  } else if (report.ending == RunReport::Ending::out_of_budget) {
    result.outcome = Outcome::out_of_budget;
  } else if (!result.play.wrong_data.empty()) {
    result.outcome = Outcome::wrong_data;
    result.explanation = result.play.wrong_data;
  }
  return result;
}

RunResult median_of(std::vector<RunResult> results) {
  std::ranges::sort(results, [](const RunResult& one, const RunResult& other) {
    return one.play.elapsed_ns < other.play.elapsed_ns;
  });
  RunResult median = results[results.size() / 2];
  median.runs = static_cast<std::uint32_t>(results.size());
  median.fastest_ns = results.front().play.elapsed_ns;
  median.slowest_ns = results.back().play.elapsed_ns;
  return median;
}

RunResult unfinished_on_a_device() {
  return {Outcome::out_of_budget,
          "If it may be hanging, run it with --on sim, which says who waits for whom.\n"};
}

RunResult run_scenario(const scenarios::Scenario& scenario, const RunRequest& request) {
  if (request.runs == 0U) throw InputError("the number of runs must be at least 1");
  const OpenOptions options = options_for(scenario, request.machine);
  try {
    Machine machine = open(options);
    return machine.describe().simulated ? simulate(scenario, machine, options, request)
                                        : measure(scenario, machine, options, request);
  } catch (const DeviceError& error) {
    return {Outcome::device_error, error.what()};
  }
}

}  // namespace dagwright::studies
