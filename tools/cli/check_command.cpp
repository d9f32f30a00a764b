#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <nlohmann/json.hpp>

#include "commands.hpp"
#include "dagwright/report/page.hpp"
#include "dagwright/studies/expectations.hpp"
#include "exit_codes.hpp"
#include "finding_output.hpp"
#include "progress.hpp"
#include "settings.hpp"

namespace dagwright::cli {
namespace {

using check::Verdict;
using studies::CheckResult;
using studies::name_of;

Json json_of(const std::string& file, const CheckResult& result) {
  Json findings = Json::array();
  for (const CheckResult::Finding& finding : result.findings) findings.push_back(finding_json(finding));
  return {{"file", file},
          {"verdict", name_of(result.verdict)},
          {"program", name_of(result.program)},
          {"runtime", result.runtime ? Json(name_of(*result.runtime)) : Json()},
          {"method", result.method},
          {"commands", result.commands},
          {"commands_without_accesses", result.commands_without_accesses},
          {"executions", result.executions},
          {"states", result.states},
          {"sampled_executions", result.sampled_executions},
          {"coverage",
           {{"single_launches", result.driver_calls[DriverCall::launch]},
            {"batch_launches", result.driver_calls[DriverCall::batch_launch]},
            {"pauses", result.counters[Work::pause]}}},
          {"findings", findings}};
}

void print_summary(const std::string& file, const CheckResult& result, const std::string& policy,
                   double elapsed_ns) {
  fmt::print("{}: {}\n", file, name_of(result.verdict));
  std::vector<std::vector<std::string>> rows{{"  program", std::string(name_of(result.program))}};
  if (result.runtime) {
    rows.push_back({"  runtime", result.executions == 0
                                     ? "not searched"
                                     : fmt::format("{} under policy {}", name_of(*result.runtime), policy)});
  }
  rows.push_back({"  method", result.method});
  rows.push_back(
      {"  covered",
       fmt::format("{}, {} and {} in {}", counted(result.commands, "command", "commands"),
                   counted(result.states, "state", "states"),
                   counted(result.executions, "execution", "executions"), readable_time(elapsed_ns))});
  if (result.sampled_executions != 0)
    rows.push_back({"  sampled", readable_count(result.sampled_executions) + " of those executions"});
  if (result.commands_without_accesses != 0) {
    rows.push_back({"  unchecked", "races of " +
                                       counted(result.commands_without_accesses, "command that declares",
                                               "commands that declare") +
                                       " no accesses"});
  }
  print_table(rows);
  for (const CheckResult::Finding& finding : result.findings) print_finding(finding);
}

/// With expectations, the right answer counts as a proof, whatever it is.
Verdict judge(const studies::Expectations& expectations, const std::string& file, const std::string& policy,
              const CheckResult& result) {
  const std::string surprise = expectations.surprise(file, policy, result);
  if (surprise.empty()) return Verdict::proved;
  fmt::print(stderr, "{}: {}\n", file, surprise);
  return result.verdict == Verdict::inconclusive ? Verdict::inconclusive : Verdict::faulty;
}

}  // namespace

ExitCode check_command(const CheckArguments& arguments, const CommonArguments& common) {
  const Settings settings = parse_settings(common);
  studies::CheckRequest request{settings.machine, arguments.program_only};
  if (arguments.max_states)
    request.max_states =
        static_cast<std::uint64_t>(parse_option("--max-states", *arguments.max_states, 1, INT64_MAX));
  for (const std::string& name : arguments.allowed)
    request.allowed.insert(studies::finding_kind_named(name, formats::Place::named("--allow")));
  for (const std::string& name : arguments.failing)
    request.allowed.erase(studies::finding_kind_named(name, formats::Place::named("--fail-on")));
  const auto expectations =
      arguments.expectations ? std::optional(studies::Expectations(*arguments.expectations)) : std::nullopt;
  std::vector<scenarios::Scenario> files;
  files.reserve(arguments.files.size());
  for (const std::string& file : arguments.files)
    files.push_back(scenarios::load_scenario(file, settings.params));

  std::set<ExitCode> codes;
  std::string drawings;
  Json pages = Json::array();
  for (const scenarios::Scenario& scenario : files) {
    std::optional<Progress> progress(std::in_place);
    request.progress = [&](std::uint64_t states) {
      progress->show(fmt::format("{}: {} states", scenario.file, readable_count(states)));
    };
    const auto began = std::chrono::steady_clock::now();
    const CheckResult result = check_scenario(scenario, request);
    const std::chrono::duration<double, std::nano> elapsed = std::chrono::steady_clock::now() - began;
    progress.reset();
    common.json ? print_json(json_of(scenario.file, result))
                : print_summary(scenario.file, result, common.policy, elapsed.count());
    std::fflush(stdout);
    Json& page = pages.emplace_back(json_of(scenario.file, result));
    page["policy"] = common.policy;
    for (const CheckResult::Finding& finding : result.findings) {
      page["findings"][&finding - result.findings.data()]["path"] = report::path_json(finding.graph);
      if (!finding.graph.vertices.empty()) drawings += to_dot(finding.graph);
    }
    codes.insert(exit_code_of(expectations ? judge(*expectations, scenario.file, common.policy, result)
                                           : result.verdict));
  }
  write_report(common.report, "check", pages);
  if (arguments.dot) formats::write_file(*arguments.dot, drawings.empty() ? rules::to_dot({}) : drawings);
  return gravest_of(codes);
}

}  // namespace dagwright::cli
