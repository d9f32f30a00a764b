#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <set>

#include "compare_output.hpp"
#include "dagwright/models/cost_model.hpp"
#include "dagwright/studies/verify.hpp"
#include "exit_codes.hpp"
#include "output.hpp"
#include "progress.hpp"
#include "run_output.hpp"
#include "settings.hpp"

namespace dagwright::cli {
namespace {

using studies::Outcome;
using studies::RunResult;
using studies::Verification;
using Row = Verification::Row;

std::string model_for(const std::string& device) {
  const std::string name = "h100-" + device.substr(0, device.find(':'));
  return find_shipped(name, shipped_models()) ? name : default_model;
}

std::string time_or_outcome(const RunResult& result) {
  return result.outcome == Outcome::completed ? readable_time(static_cast<double>(result.play.elapsed_ns))
                                              : std::string(name_of(result.outcome));
}

const char* order_text(const Row& row) {
  if (!row.order_checked) return "unchecked";
  return row.misorder ? "wrong" : "allowed";
}

bool is_misranked(const Verification& verification, std::size_t row) {
  return std::ranges::any_of(verification.pairs, [&](const Verification::Pair& pair) {
    return !pair.ranked_alike && (pair.faster == row || pair.slower == row);
  });
}

Json rows_json(const Verification& verification, const std::string& model) {
  Json objects = Json::array();
  for (std::size_t index = 0; index < verification.rows.size(); ++index) {
    const Row& row = verification.rows[index];
    const auto time_of = [](const RunResult& result) {
      return result.outcome == Outcome::completed ? Json(result.play.elapsed_ns) : Json();
    };
    Json variant = Json::object();
    for (const auto& [key, value] : row.measured.variant) variant[key] = value;
    objects.push_back({{"file", row.measured.scenario->file},
                       {"variant", variant},
                       {"device", row.measured.machine.device},
                       {"policy", row.measured.machine.policy},
                       {"model", model},
                       {"model_basis", basis_name(verification.model_measured)},
                       {"outcome", name_of(row.measured.result.outcome)},
                       {"predicted_outcome", name_of(row.predicted.outcome)},
                       {"measured_ns", time_of(row.measured.result)},
                       {"predicted_ns", time_of(row.predicted)},
                       {"error", row.error() ? Json(*row.error()) : Json()},
                       {"rounds_ns", row.measured.rounds_ns},
                       {"ranked_alike", !is_misranked(verification, index)},
                       {"order", order_text(row)},
                       {"bare_launch_ns", verification.bare_launch_ns},
                       {"host_scale", verification.host_scale}});
  }
  return objects;
}

void print_summary(const Verification& verification, const OpenOptions& machine, bool rescaled) {
  fmt::print("{} against model {} ({})\n",
             device_text(machine.device, verification.rows.front().measured.result.device), machine.model,
             basis_name(verification.model_measured));
  std::vector<std::vector<std::string>> table{{"", "predicted", "measured", "error", "order"}};
  std::vector<double> errors;
  for (const Row& row : verification.rows) {
    table.push_back({"  " + name_of(row.measured), time_or_outcome(row.predicted),
                     time_or_outcome(row.measured.result),
                     row.error() ? fmt::format("{:+.1f}%", 100 * *row.error()) : "-", order_text(row)});
    if (row.error()) errors.push_back(std::abs(*row.error()));
  }
  print_table(table);
  fmt::print("A bare launch took {}, and {} in the model, {}.\n",
             readable_time(static_cast<double>(verification.bare_launch_ns)),
             readable_time(static_cast<double>(verification.modelled_launch_ns)),
             rescaled ? fmt::format("so its host costs were rescaled by {:.3f}", verification.host_scale)
                      : "which was not rescaled");
  if (!errors.empty())
    fmt::print("The median error is {:.1f}%, and the worst {:.1f}%.\n", 100 * studies::quantile(errors, 0.5),
               100 * studies::quantile(errors, 1));
  if (verification.pairs.empty()) return;
  fmt::print("Of {} of policies that differ by more than {:.0f}%, the simulator ranks {} alike.\n",
             counted(verification.pairs.size(), "pair", "pairs"), 100 * Verification::clear_difference,
             std::count_if(verification.pairs.begin(), verification.pairs.end(),
                           [](const auto& pair) { return pair.ranked_alike; }));
}

ExitCode report_fault(const Row& row, double tolerance) {
  const auto tell = [&](const std::string& fault, ExitCode code) {
    fmt::print(stderr, "{}: {}{}", name_of(row.measured), fault, fault.ends_with('\n') ? "" : "\n");
    return code;
  };
  for (const RunResult* const result : {&row.measured.result, &row.predicted}) {
    if (result->outcome == Outcome::completed) continue;
    return tell(
        fmt::format("{} {}: {}", name_of(result->outcome),
                    result == &row.predicted ? "in the simulator" : "on the device", result->explanation),
        exit_code_of(result->outcome));
  }
  if (row.misorder) return tell(*row.misorder, ExitCode::fault_found);
  if (std::abs(*row.error()) <= tolerance) return ExitCode::success;
  return tell(fmt::format("the prediction is off by {:+.1f}%, past the tolerance of {:g}%",
                          100 * *row.error(), 100 * tolerance),
              ExitCode::fault_found);
}

}  // namespace

ExitCode verify_command(const VerifyArguments& arguments, const CommonArguments& common) {
  studies::VerifyRequest request{
      {arguments.files, parse_settings(common), parse_axes(arguments.axes, common)},
      !arguments.keeps_host_costs};
  OpenOptions& machine = request.trials.settings.machine;
  machine.device = arguments.device;
  machine.model = common.model.value_or(model_for(arguments.device));
  if (arguments.runs) request.trials.rounds = parse_runs(*arguments.runs);
  const double tolerance = parse_percentage("--tolerance", arguments.tolerance);

  std::optional<Progress> progress(std::in_place);
  request.trials.progress = [&](std::uint64_t done, std::uint64_t total) {
    progress->show(done, total, "runs");
  };
  const Verification verification = verify(request);
  progress.reset();
  const Json rows = rows_json(verification, machine.model);
  if (common.json) {
    for (const Json& row : rows) print_json(row);
  } else {
    print_summary(verification, machine, request.rescales);
  }
  std::fflush(stdout);
  write_report(common.report, "verify", {{"tolerance", tolerance}, {"rows", rows}});

  std::set<ExitCode> codes;
  for (const Row& row : verification.rows) codes.insert(report_fault(row, tolerance));
  for (const auto& [faster, slower, ranked_alike] : verification.pairs) {
    if (ranked_alike) continue;
    fmt::print(stderr, "{} is faster on the device than {}, but not in the simulator\n",
               name_of(verification.rows[faster].measured), name_of(verification.rows[slower].measured));
    codes.insert(ExitCode::fault_found);
  }
  return gravest_of(codes);
}

}  // namespace dagwright::cli
