#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cmath>

#include "../all_cores.hpp"
#include "dagwright/models/fit.hpp"
#include "dagwright/studies/calibrate.hpp"
#include "dagwright/studies/statistics.hpp"
#include "plan.hpp"

namespace dagwright::studies {
namespace {

using formats::Overrides;

std::string text_of(const Cost& cost, double value) {
  if (cost.unit == Cost::Unit::percent) return std::to_string(std::min(100L, std::lround(value)));
  if (cost.unit == Cost::Unit::nanoseconds) return fmt::format("{} ns", std::llround(value));
  return fmt::format("{} MB", std::llround(1e9 / std::clamp(value, 10.0, 1e9)));
}

double spread_of(const Numbers& rounds) {
  return (quantile(rounds, 0.75) - quantile(rounds, 0.25)) / quantile(rounds, 0.5);
}

Overrides with_values(Overrides costs, const ProbeGroup& group, const Numbers& values) {
  for (std::size_t index = 0; index < values.size(); ++index)
    costs[group.costs[index].key] = text_of(group.costs[index], values[index]);
  return costs;
}

/// What the group's probes take in the simulator under each of the models.
std::vector<Numbers> simulate(const ProbeGroup& group, const std::vector<Overrides>& models, bool has_peer) {
  std::vector<Numbers> times_ns(models.size(), Numbers(group.probes.size()));
  std::atomic<std::size_t> taken{0};
  on_all_cores([&](const auto& failed) {
    std::map<std::pair<std::size_t, bool>, Machine> machines;
    for (std::size_t job = taken++; job < models.size() * group.probes.size() && !failed(); job = taken++) {
      const std::size_t model = job / group.probes.size();
      const Probe& probe = group.probes[job % group.probes.size()];
      const std::pair key(model, probe.on_null);
      std::erase_if(machines, [&](const auto& machine) { return machine.first.first != model; });
      if (!machines.contains(key)) {
        machines.emplace(key,
                         open({.model_costs = probe.on_null ? without_driver(models[model]) : models[model],
                               .devices = has_peer && !probe.on_null ? 2U : 1U,
                               .monitor = false}));
      }
      times_ns[model][job % group.probes.size()] = static_cast<double>(probe.run(machines.at(key)));
    }
  });
  return times_ns;
}

/// No fitted cost starts from the shipped model.
Overrides blank_costs(const Measurements& measurements) {
  Overrides costs = measurements.facts;
  for (const formats::SettingView& key : describe(CostModel{})) {
    if (key.legal_values == "a time") costs.try_emplace(key.key, "0");
  }
  return costs;
}

/// What all schedulers have in common goes to the keys that a plug-in's scheduler is charged by too.
void share_common_costs(CostModel& model) {
  using S = SchedulerCosts;
  for (const auto& [common, own] : {std::pair(&CostModel::per_submit_ns, &S::submits_ns),
                                    {&CostModel::per_access_ns, &S::accesses_ns},
                                    {&CostModel::per_edge_ns, &S::edges_ns},
                                    {&CostModel::per_walk_visit_ns, &S::walk_visits_ns},
                                    {&CostModel::per_list_scan_ns, &S::list_scans_ns},
                                    {&CostModel::per_retire_ns, &S::retires_ns}}) {
    model.*common = INT64_MAX;
    for (const S& scheduler : model.schedulers)
      model.*common = std::min(model.*common, scheduler.*own / 1000);
    for (S& scheduler : model.schedulers) scheduler.*own -= 1000 * (model.*common);
  }
}

}  // namespace

Calibration fit_model(const Measurements& measurements, Nanoseconds time_ns, const ReportStep& progress) {
  using Clock = std::chrono::steady_clock;
  const Clock::time_point deadline = Clock::now() + std::chrono::nanoseconds(time_ns);
  const std::vector<ProbeGroup> groups = probe_groups(measurements.facts, measurements.has_peer);
  Overrides costs = blank_costs(measurements);
  for (const ProbeGroup& group : groups) {
    if (progress) progress("fitting " + group.name);
    FitProblem problem{.pull_to_guess = group.pull_to_guess, .most_rounds = group.most_rounds};
    // The schedulers come last, and take nearly all the time.
    const auto sharers = std::min<std::ptrdiff_t>(priced_schedulers.size(), &groups.back() - &group + 1);
    problem.has_time = [until = Clock::now() + (deadline - Clock::now()) / sharers] {
      return Clock::now() < until;
    };
    for (const Cost& cost : group.costs) problem.guess.push_back(cost.guess);
    for (const Probe& probe : group.probes) {
      // A benchmark that does not agree with itself says little.
      constexpr double spread_that_halves_a_weight = 0.15;
      const Numbers& rounds = measurements.rounds_ns.at(probe.name);
      problem.measured.push_back(quantile(rounds, 0.5));
      problem.weights.push_back(probe.weight /
                                (1 + std::pow(spread_of(rounds) / spread_that_halves_a_weight, 2)));
    }
    problem.predict = [&](const std::vector<Numbers>& candidates) {
      std::vector<Overrides> models;
      models.reserve(candidates.size());
      for (const Numbers& values : candidates) models.push_back(with_values(costs, group, values));
      return simulate(group, models, measurements.has_peer);
    };
    costs = with_values(costs, group, fit(problem));
  }

  Calibration calibration{load_model(default_model, costs), {}};
  for (const ProbeGroup& group : groups) {
    const Numbers fitted_ns = simulate(group, {costs}, measurements.has_peer).front();
    for (std::size_t index = 0; index < fitted_ns.size(); ++index) {
      const Numbers& rounds = measurements.rounds_ns.at(group.probes[index].name);
      calibration.residuals.push_back(
          {group.name, group.probes[index].name, quantile(rounds, 0.5), spread_of(rounds), fitted_ns[index]});
    }
  }
  CostModel& model = calibration.model;
  share_common_costs(model);
  model.description = measurements.description;
  model.source = measurements.source;
  model.measured = !measurements.simulated;
  model.unmeasured = measurements.has_peer ? "" : "peer_bandwidth";
  return calibration;
}

}  // namespace dagwright::studies
