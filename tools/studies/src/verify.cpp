#include "dagwright/studies/verify.hpp"

#include <algorithm>

#include "calibration/probe.hpp"
#include "dagwright/models/cost_model.hpp"
#include "trials.hpp"

namespace dagwright::studies {
namespace {

using Job = DeviceProcess::Job;

void check_order(Verification::Row& row, std::size_t trial, DeviceProcess& device) {
  if (!row.measured.completed() || row.measured.result.play.commands > rules::Timeline::max_commands / 2)
    return;
  const RunResult recorded = device.run(trial, Job::check_order);
  row.order_checked = recorded.outcome == Outcome::completed;
  if (row.order_checked && !recorded.explanation.empty()) row.misorder = recorded.explanation;
  // Recording is slower, so only running out of budget is excused.
  if (!row.order_checked && recorded.outcome != Outcome::out_of_budget) row.measured.result = recorded;
}

void measure_on_device(std::vector<Trial> trials, const CompareRequest& request, Verification& verification) {
  DeviceProcess device(trials);
  std::vector<double> launches_ns;
  measure(trials, request, device, [&](std::size_t trial) {
    if (const RunResult bare = device.run(trial, Job::bare_launches); bare.outcome == Outcome::completed)
      launches_ns.push_back(static_cast<double>(bare.play.elapsed_ns));
  });
  if (!launches_ns.empty())
    verification.bare_launch_ns = static_cast<Nanoseconds>(quantile(launches_ns, 0.5));
  for (std::size_t trial = 0; trial < trials.size(); ++trial)
    check_order(verification.rows.emplace_back(Verification::Row{trials[trial]}), trial, device);
}

void predict(std::vector<Trial> trials, const VerifyRequest& request, Verification& verification) {
  OpenOptions simulator = request.trials.settings.machine;
  simulator.device = "sim";
  simulator.budget_ns.reset();
  Machine machine = open(simulator);
  verification.model_measured = machine.describe().model_measured;
  verification.modelled_launch_ns = time_bare_launch(machine);
  if (request.rescales && verification.bare_launch_ns != 0 && verification.modelled_launch_ns != 0) {
    verification.host_scale = static_cast<double>(verification.bare_launch_ns) /
                              static_cast<double>(verification.modelled_launch_ns);
  }
  const formats::Overrides scaled =
      host_costs_scaled(load_model(simulator.model, simulator.model_costs), verification.host_scale);
  for (Trial& trial : trials) {
    trial.machine.device = simulator.device;
    for (const auto& [key, value] : scaled) trial.machine.model_costs[key] = value;
  }
  simulate(trials, {});
  for (std::size_t trial = 0; trial < trials.size(); ++trial)
    verification.rows[trial].predicted = trials[trial].result;
}

void compare_ranks(const std::vector<std::size_t>& rivals, Verification& verification) {
  for (const std::size_t faster : rivals) {
    for (const std::size_t slower : rivals) {
      const Verification::Row& one = verification.rows[faster];
      const Verification::Row& other = verification.rows[slower];
      if (!one.error() || !other.error() ||
          static_cast<double>(other.measured.result.play.elapsed_ns) <=
              (1 + Verification::clear_difference) * static_cast<double>(one.measured.result.play.elapsed_ns))
        continue;
      verification.pairs.push_back(
          {faster, slower, one.predicted.play.elapsed_ns < other.predicted.play.elapsed_ns});
    }
  }
}

}  // namespace

std::optional<double> Verification::Row::error() const {
  if (!measured.completed() || predicted.outcome != Outcome::completed) return std::nullopt;
  return static_cast<double>(predicted.play.elapsed_ns) /
             static_cast<double>(std::max<Nanoseconds>(1, measured.result.play.elapsed_ns)) -
         1;
}

Verification verify(const VerifyRequest& request) {
  if (is_simulated(request.trials.settings.machine.device))
    throw InputError("verify holds the simulator against a real device; name one with --on");
  const std::vector<Axis>& axes = request.trials.axes;
  for (const Axis& axis : axes) {
    if (axis.key == "model" || axis.key.starts_with("model."))
      throw InputError("verify holds one model against the device, so it cannot vary " + axis.key);
  }
  const std::vector<Trial> trials = trials_of(request.trials);
  Verification verification;
  measure_on_device(trials, request.trials, verification);
  predict(trials, request, verification);
  if (std::ranges::any_of(axes, [](const Axis& axis) { return is_policy_key(axis.key); })) {
    for (const std::vector<std::size_t>& rivals : rivals_among(trials, axes))
      compare_ranks(rivals, verification);
  }
  return verification;
}

}  // namespace dagwright::studies
