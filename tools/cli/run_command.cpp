#include <fmt/format.h>

#include <chrono>
#include <cstdlib>
#include <future>
#include <nlohmann/json.hpp>

#include "commands.hpp"
#include "dagwright/report/page.hpp"
#include "dagwright/report/trace_file.hpp"
#include "dagwright/studies/check.hpp"
#include "exit_codes.hpp"
#include "output.hpp"
#include "run_output.hpp"
#include "settings.hpp"

namespace dagwright::cli {
namespace {

using studies::Outcome;

/// Prints a run's result, and writes the files that were asked for.
class Teller {
 public:
  Teller(const RunSubject& subject, const RunArguments& arguments, const CommonArguments& common)
      : subject_(subject), trace_(arguments.trace), common_(common) {}

  bool wants_timeline() const { return trace_ || common_.report; }

  ExitCode tell(const studies::RunResult& result, const rules::Timeline* timeline = nullptr) const {
    if (common_.json) {
      print_json(run_json(subject_, result));
    } else if (result.outcome != Outcome::device_error) {
      print_run_summary(subject_, result);
    }
    std::fflush(stdout);
    if (result.outcome == Outcome::device_error) fmt::print(stderr, "dagwright: {}\n", result.explanation);
    if (timeline != nullptr && timeline->commands.empty()) timeline = nullptr;
    if (trace_ && timeline != nullptr) formats::write_file(*trace_, report::trace_file_of(*timeline));
    if (trace_ && timeline == nullptr)
      fmt::print(stderr, "dagwright: {} was not written, since no run was recorded\n", *trace_);
    if (common_.report) {
      write_report(common_.report, "run",
                   {{"run", run_json(subject_, result)},
                    {"description", subject_.scenario.description},
                    {"timeline", timeline != nullptr ? report::timeline_json(*timeline) : Json()}});
    }
    return exit_code_of(result.outcome);
  }

  /// Real threads and devices cannot be stopped where they stand, except by ending the process.
  [[noreturn]] void tell_and_exit(const studies::RunResult& result) const {
    try {
      tell(result);
    } catch (const InputError& error) {
      fmt::print(stderr, "dagwright: {}\n", error.what());
    }
    std::_Exit(static_cast<int>(exit_code_of(result.outcome)));
  }

 private:
  const RunSubject& subject_;
  std::optional<std::string> trace_;
  const CommonArguments& common_;
};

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

  const Teller teller(subject, arguments, common);
  if (arguments.replay && teller.wants_timeline())
    throw InputError("a replayed schedule has no times to draw; check --report shows it step by step");
  if (arguments.replay) return replay(subject, *arguments.replay, common.json);

  rules::Timeline timeline;
  if (teller.wants_timeline()) request.timeline = &timeline;
  if (arguments.stall) request.machine.stall_ns = parse_duration("--stall", *arguments.stall);
  request.machine.on_hang = [&](const Hang& hang) {
    hang.kind == Hang::Kind::deadlock ? teller.tell_and_exit({Outcome::deadlock, hang.explanation})
                                      : report_hang(hang);
  };
  const std::optional<Nanoseconds> budget_ns = request.machine.budget_ns;
  if (!budget_ns || is_simulated(arguments.device))
    return teller.tell(run_scenario(scenario, request), request.timeline);

  auto running = std::async(std::launch::async, [&] { return run_scenario(scenario, request); });
  if (running.wait_for(std::chrono::nanoseconds(*budget_ns)) != std::future_status::ready)
    teller.tell_and_exit(studies::unfinished_on_a_device());
  return teller.tell(running.get(), request.timeline);
}

}  // namespace dagwright::cli
