#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "dagwright/formats/files.hpp"
#include "dagwright/models/cost_model.hpp"
#include "dagwright/studies/calibrate.hpp"
#include "dagwright/studies/statistics.hpp"
#include "output.hpp"
#include "progress.hpp"
#include "settings.hpp"

namespace dagwright::cli {
namespace {

using Residual = studies::Calibration::Residual;

struct Summary {
  double median_residual;
  double median_spread;
  Residual worst;
};

Summary summary_of(const std::vector<Residual>& residuals) {
  std::vector<double> errors;
  std::vector<double> spreads;
  for (const Residual& residual : residuals) {
    errors.push_back(std::abs(residual.error()));
    spreads.push_back(residual.spread);
  }
  return {studies::quantile(errors, 0.5), studies::quantile(spreads, 0.5),
          residuals[std::ranges::max_element(errors) - errors.begin()]};
}

void print_groups(const std::vector<Residual>& residuals) {
  std::vector<std::vector<std::string>> rows{{"  group", "benchmarks", "spread", "residual", "worst", "in"}};
  for (auto first = residuals.begin(); first != residuals.end();) {
    const auto last = std::find_if(first, residuals.end(),
                                   [&](const Residual& other) { return other.group != first->group; });
    const auto [residual, spread, worst] = summary_of({first, last});
    rows.push_back({"  " + first->group, std::to_string(last - first), fmt::format("{:.1f}%", 100 * spread),
                    fmt::format("{:.1f}%", 100 * residual), fmt::format("{:+.0f}%", 100 * worst.error()),
                    worst.benchmark});
    first = last;
  }
  print_table(rows);
  fmt::print(
      "Spread is between the quartiles of a benchmark's rounds; a residual is the model's error on it. Both "
      "are medians.\n");
}

Json json_of(const studies::Measurements& measurements, const studies::Calibration& calibration,
             const std::string& file) {
  const Summary summary = summary_of(calibration.residuals);
  Json object{{"model", file},
              {"basis", basis_name(calibration.model.measured)},
              {"source", calibration.model.source},
              {"median_residual", summary.median_residual},
              {"median_spread", summary.median_spread},
              {"facts", measurements.facts}};
  for (const Residual& residual : calibration.residuals) {
    object["benchmarks"].push_back({{"group", residual.group},
                                    {"name", residual.benchmark},
                                    {"measured_ns", residual.measured_ns},
                                    {"fitted_ns", residual.fitted_ns},
                                    {"residual", residual.error()},
                                    {"spread", residual.spread},
                                    {"rounds", measurements.rounds_ns.at(residual.benchmark).size()}});
  }
  return object;
}

}  // namespace

ExitCode calibrate_command(const CalibrateArguments& arguments, const CommonArguments& common) {
  constexpr Nanoseconds default_time_ns = 45'000'000'000;
  OpenOptions device = parse_settings(common).machine;
  device.device = arguments.device;
  if (common.model && !is_simulated(device.device))
    throw InputError("--model is for --on sim; a real device is measured afresh");
  const Nanoseconds time_ns = std::exchange(device.budget_ns, std::nullopt).value_or(default_time_ns);

  std::optional<Progress> progress(std::in_place);
  const auto show = [&](const std::string& step) { progress->show(step); };
  const studies::Measurements measurements = studies::measure_device(device, time_ns / 2, show);
  studies::Calibration calibration = fit_model(measurements, time_ns / 2, show);
  progress.reset();

  CostModel& model = calibration.model;
  const Summary summary = summary_of(calibration.residuals);
  model.source +=
      fmt::format("; {} micro-benchmarks, with a median spread of {:.1f}% and residual of {:.1f}%",
                  calibration.residuals.size(), 100 * summary.median_spread, 100 * summary.median_residual);
  formats::write_file(*arguments.output, file_text(model));
  if (common.json) {
    print_json(json_of(measurements, calibration, *arguments.output));
    return ExitCode::success;
  }
  fmt::print("{}: {}, {}\n", *arguments.output, model.description, basis_name(model.measured));
  print_groups(calibration.residuals);
  if (!model.unmeasured.empty())
    fmt::print("With one device, {} could not be measured; it is an estimate.\n", model.unmeasured);
  return ExitCode::success;
}

}  // namespace dagwright::cli
