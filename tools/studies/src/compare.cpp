#include "dagwright/studies/compare.hpp"

#include <algorithm>
#include <atomic>
#include <map>
#include <mutex>
#include <set>

#include "all_cores.hpp"
#include "dagwright/catalog.hpp"
#include "dagwright/models/cost_model.hpp"
#include "device_process.hpp"

namespace dagwright::studies {
namespace {

constexpr Nanoseconds default_budget_ns = 60'000'000'000;

/// Everything is loaded before anything runs, so that bad input shows at once and in every shard.
std::vector<Trial> trials_of(const CompareRequest& request) {
  std::vector<Trial> trials;
  std::uint64_t number = 0;
  const std::vector<Variant> variants = variants_of(request.axes, request.settings);
  std::set<std::string> files;
  for (const std::string& file : request.files) {
    if (!files.insert(file).second) continue;
    std::map<formats::Overrides, std::shared_ptr<const scenarios::Scenario>> loaded;
    for (const Variant& variant : variants) {
      auto [machine, params] = varied(request.settings, variant);
      machine.budget_ns = machine.budget_ns.value_or(default_budget_ns);
      load_policy(machine.policy, machine.policy_options, machine.plugins);
      load_model(machine.model, machine.model_costs);
      auto& scenario = loaded[params];
      if (!scenario)
        scenario = std::make_shared<const scenarios::Scenario>(scenarios::load_scenario(file, params));
      if (request.shard.has(number++)) trials.push_back({scenario, variant, machine});
    }
  }
  return trials;
}

void simulate(std::vector<Trial>& trials, const ReportProgress& progress) {
  std::atomic<std::size_t> taken{0};
  std::mutex reporting;
  std::size_t done = 0;
  on_all_cores([&](const auto& failed) {
    for (std::size_t next = taken++; next < trials.size() && !failed(); next = taken++) {
      Trial& trial = trials[next];
      trial.result = run_scenario(*trial.scenario, {trial.machine});
      if (trial.completed()) trial.rounds_ns = {static_cast<double>(trial.result.play.elapsed_ns)};
      const std::lock_guard lock(reporting);
      if (progress) progress(++done, trials.size());
    }
  });
}

/// Each round starts one trial later than the last, so that none always comes first.
void measure(std::vector<Trial>& trials, const CompareRequest& request) {
  DeviceProcess device(trials);
  std::vector<std::vector<RunResult>> results(trials.size());
  const std::uint64_t runs = std::uint64_t{request.rounds + 1} * trials.size();
  for (std::uint64_t run = 0; run < runs; ++run) {
    const std::uint64_t round = run / trials.size();
    const std::size_t index = (run + round) % trials.size();
    Trial& trial = trials[index];
    if (trial.completed()) trial.result = device.run(index);
    if (trial.completed() && round != 0) results[index].push_back(trial.result);
    if (request.progress) request.progress(run + 1, runs);
  }
  for (std::size_t index = 0; index < trials.size(); ++index) {
    if (!trials[index].completed()) continue;
    for (const RunResult& result : results[index])
      trials[index].rounds_ns.push_back(static_cast<double>(result.play.elapsed_ns));
    trials[index].result = median_of(results[index]);
  }
}

Estimate ratio_of(const Trial& trial, const Trial& other) {
  std::vector<double> ratios;
  for (std::size_t round = 0; round < trial.rounds_ns.size(); ++round)
    ratios.push_back(std::max(trial.rounds_ns[round], 1.0) / std::max(other.rounds_ns[round], 1.0));
  return estimate(ratios);
}

void rank(Ranking& trials) {
  std::stable_sort(trials.begin(), trials.end(), [](const Trial& one, const Trial& other) {
    return one.completed() &&
           (!other.completed() || one.result.play.elapsed_ns < other.result.play.elapsed_ns);
  });
  for (auto trial = trials.begin(); trial != trials.end() && trial->completed(); ++trial) {
    trial->ratio = ratio_of(*trial, trials.front());
    if (trial == trials.begin() || trial->result.device.simulated) continue;
    trial->within_noise = trial->rounds_ns.size() < fewest_samples_for_confidence ||
                          ratio_of(*trial, *std::prev(trial)).low <= 1;
  }
}

std::vector<Ranking> rankings_of(std::vector<Trial> trials, const std::vector<Axis>& axes) {
  const bool varies_policy =
      std::any_of(axes.begin(), axes.end(), [](const Axis& axis) { return is_policy_key(axis.key); });
  std::vector<Ranking> rankings;
  std::map<std::pair<std::string, Variant>, std::size_t> places;
  for (Trial& trial : trials) {
    Variant circumstances = trial.variant;
    std::erase_if(circumstances,
                  [&](const auto& setting) { return !varies_policy || is_policy_key(setting.first); });
    const auto [place, is_new] = places.try_emplace({trial.scenario->file, circumstances}, rankings.size());
    if (is_new) rankings.emplace_back();
    rankings[place->second].push_back(std::move(trial));
  }
  for (Ranking& ranking : rankings) rank(ranking);
  return rankings;
}

}  // namespace

std::vector<Ranking> compare(const CompareRequest& request) {
  std::vector<Trial> trials = trials_of(request);
  if (is_simulated(request.settings.machine.device)) {
    simulate(trials, request.progress);
  } else {
    measure(trials, request);
  }
  return rankings_of(std::move(trials), request.axes);
}

}  // namespace dagwright::studies
