#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "compare_output.hpp"
#include "dagwright/formats/files.hpp"
#include "exit_codes.hpp"
#include "progress.hpp"
#include "run_output.hpp"
#include "settings.hpp"

namespace dagwright::cli {
namespace {

using studies::Trial;

studies::CompareRequest request_of(const CompareArguments& arguments, const CommonArguments& common) {
  studies::CompareRequest request{
      .files = arguments.files, .settings = parse_settings(common), .shard = parse_shard(arguments.shard)};
  request.settings.machine.device = arguments.device;
  if (arguments.runs) request.rounds = parse_runs(*arguments.runs);
  request.axes = parse_axes(arguments.axes, common);
  for (const auto& [key, values] : request.axes) {
    if ((key == "model" || key.starts_with("model.")) && !is_simulated(arguments.device))
      throw InputError("--vary " + key + " changes only the simulator, so it makes no difference on " +
                       arguments.device);
  }
  if (!request.settings.machine.model_costs.empty() && !is_simulated(arguments.device))
    throw InputError("--set model.COST changes only the simulator, so it makes no difference on " +
                     arguments.device);
  return request;
}

/// Against a baseline only what has changed is a fault, so that a known hang can stay in a gate.
ExitCode report_faults(const Trial& trial, const studies::Baseline::Standing* standing) {
  const bool is_known = standing != nullptr && !standing->is_new;
  if (is_known && !standing->regression.empty()) {
    fmt::print(stderr, "{}: {}\n", name_of(trial), standing->regression);
    return ExitCode::fault_found;
  }
  if (is_known || trial.completed()) return ExitCode::success;
  const std::string& why = trial.result.explanation;
  fmt::print(stderr, "{}: {}{}{}{}", name_of(trial), name_of(trial.result.outcome), why.empty() ? "" : ": ",
             why, why.ends_with('\n') ? "" : "\n");
  return exit_code_of(trial.result.outcome);
}

ExitCode report_faults(const std::vector<Judged>& rankings) {
  std::set<ExitCode> codes;
  for (const auto& [trials, standings] : rankings) {
    for (std::size_t place = 0; place < trials.size(); ++place)
      codes.insert(report_faults(trials[place], standings.empty() ? nullptr : &standings[place]));
  }
  return gravest_of(codes);
}

}  // namespace

ExitCode compare_command(const CompareArguments& arguments, const CommonArguments& common) {
  studies::CompareRequest request = request_of(arguments, common);
  if (arguments.tolerance && !arguments.baseline)
    throw InputError("--fail-if-slower needs --baseline, a file saved from compare --json");
  const double tolerance = parse_percentage("--fail-if-slower", arguments.tolerance.value_or("3%"));
  const auto baseline =
      arguments.baseline ? std::optional(studies::Baseline(*arguments.baseline)) : std::nullopt;

  std::vector<Judged> rankings;
  {
    Progress progress;
    request.progress = [&](std::uint64_t done, std::uint64_t total) { progress.show(done, total, "runs"); };
    for (studies::Ranking& ranking : compare(request)) rankings.push_back({std::move(ranking), {}});
  }
  bool any_is_known = false;
  for (auto& [trials, standings] : rankings) {
    for (std::size_t place = 0; baseline && place < trials.size(); ++place)
      any_is_known |= !standings.emplace_back(baseline->judge(trials[place], tolerance)).is_new;
  }
  Json objects = Json::array();
  for (const Judged& ranking : rankings) {
    objects.push_back(ranking_json(ranking));
    if (common.json) {
      for (const Json& object : objects.back()) print_json(object);
      continue;
    }
    if (&ranking != &rankings.front()) fmt::print("\n");
    print_ranking(ranking);
  }
  std::fflush(stdout);
  write_report(common.report, "compare", objects);
  if (arguments.csv) formats::write_file(*arguments.csv, rankings_csv(rankings));
  if (baseline && request.shard.count == 1 && !any_is_known)
    throw InputError(*arguments.baseline + " has none of these files and variants, so it gates nothing");
  return report_faults(rankings);
}

}  // namespace dagwright::cli
