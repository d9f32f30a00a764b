#include <fmt/format.h>

#include <chrono>
#include <cstdlib>
#include <future>
#include <nlohmann/json.hpp>

#include "commands.hpp"
#include "dagwright/studies/check.hpp"
#include "output.hpp"
#include "run_output.hpp"
#include "settings.hpp"

namespace dagwright::cli {
namespace {

using studies::Outcome;

ExitCode report(const RunSubject& subject, const studies::RunResult& result, bool json) {
  if (json) {
    print_json(run_json(subject, result));
  } else if (result.outcome != Outcome::device_error) {
    print_run_summary(subject, result);
  }
  if (result.outcome == Outcome::device_error) fmt::print(stderr, "dagwright: {}\n", result.explanation);
  return exit_code_of(result.outcome);
}

/// Real threads and devices cannot be stopped where they stand, except by ending the process.
[[noreturn]] void report_and_exit(const RunSubject& subject, const studies::RunResult& result, bool json) {
  const ExitCode code = report(subject, result, json);
  std::fflush(stdout);
  std::_Exit(static_cast<int>(code));
}

ExitCode replay(const RunSubject& subject, const std::string& token, bool json) {
  if (subject.machine.device != "sim") throw InputError("--replay works only in the simulator");
  const std::vector<check::Finding> findings =
      studies::replay_scenario(subject.scenario, subject.machine, token);
  if (findings.empty())
    throw InputError("this schedule shows no fault; is the token for this scenario, policy and model?");
  const check::Finding& gravest = findings.front();
  constexpr std::array<std::string_view, 4> outcomes{"deadlock", "misordered", "blocking-submit", "stranded"};
  const std::string_view outcome = outcomes.at(index_of(gravest.kind));
  if (json) {
    print_json({{"file", subject.scenario.file},
                {"outcome", outcome},
                {"explanation", gravest.explanation},
                {"schedule", gravest.schedule}});
  } else {
    fmt::print("{} under policy {}, replayed: {}\n", subject.scenario.file, subject.machine.policy, outcome);
    print_steps(gravest.schedule);
    fmt::print("{}", gravest.explanation);
  }
  return ExitCode::fault_found;
}

}  // namespace

ExitCode run_command(const RunArguments& arguments, const CommonArguments& common) {
  const Settings settings = parse_settings(common);
  studies::RunRequest request{settings.machine, std::nullopt, arguments.cold};
  request.machine.device = arguments.device;
  if (arguments.runs) request.runs = parse_runs(*arguments.runs);
  const scenarios::Scenario scenario = scenarios::load_scenario(arguments.file, settings.params);
  const RunSubject subject{scenario, request.machine};

  if (arguments.stall) request.machine.stall_ns = parse_duration("--stall", *arguments.stall);
  request.machine.on_hang = [&](const Hang& hang) {
    if (hang.kind != Hang::Kind::deadlock) return report_hang(hang);
    report_and_exit(subject, {Outcome::deadlock, hang.explanation}, common.json);
  };
  if (arguments.replay) return replay(subject, *arguments.replay, common.json);

  const std::optional<Nanoseconds> budget_ns = request.machine.budget_ns;
  if (!budget_ns || is_simulated(arguments.device))
    return report(subject, run_scenario(scenario, request), common.json);

  auto running = std::async(std::launch::async, [&] { return run_scenario(scenario, request); });
  if (running.wait_for(std::chrono::nanoseconds(*budget_ns)) == std::future_status::ready) {
    return report(subject, running.get(), common.json);
  }
  report_and_exit(subject, studies::unfinished_on_a_device(), common.json);
}

}  // namespace dagwright::cli
