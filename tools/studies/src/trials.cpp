#include "trials.hpp"

#include <algorithm>
#include <atomic>
#include <map>
#include <mutex>
#include <set>

#include "all_cores.hpp"
#include "dagwright/catalog.hpp"
#include "dagwright/models/cost_model.hpp"
#include "dagwright/studies/run.hpp"

namespace dagwright::studies {

std::vector<Trial> trials_of(const CompareRequest& request) {
  std::vector<Trial> trials;
  std::uint64_t number = 0;
  const std::vector<Variant> variants = variants_of(request.axes, request.settings);
  scenarios::ParamOptions options;
  for (const Axis& axis : request.axes) options[axis.key] = "--vary";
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
        scenario =
            std::make_shared<const scenarios::Scenario>(scenarios::load_scenario(file, params, options));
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
      const std::scoped_lock lock(reporting);
      if (progress) progress(++done, trials.size());
    }
  });
}

void measure(std::vector<Trial>& trials, const CompareRequest& request, DeviceProcess& device,
             const std::function<void(std::size_t)>& before_run) {
  std::vector<std::vector<RunResult>> results(trials.size());
  const std::uint64_t runs = std::uint64_t{request.rounds + 1} * trials.size();
  for (std::uint64_t run = 0; run < runs; ++run) {
    const std::uint64_t round = run / trials.size();
    const std::size_t index = (run + round) % trials.size();
    Trial& trial = trials[index];
    if (trial.completed() && before_run) before_run(index);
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

std::vector<std::vector<std::size_t>> rivals_among(const std::vector<Trial>& trials,
                                                   const std::vector<Axis>& axes) {
  const bool varies_policy =
      std::ranges::any_of(axes, [](const Axis& axis) { return is_policy_key(axis.key); });
  std::vector<std::vector<std::size_t>> groups;
  std::map<std::pair<std::string, Variant>, std::size_t> places;
  for (std::size_t index = 0; index < trials.size(); ++index) {
    Variant circumstances = trials[index].variant;
    std::erase_if(circumstances,
                  [&](const auto& setting) { return !varies_policy || is_policy_key(setting.first); });
    const auto [place, is_new] =
        places.try_emplace({trials[index].scenario->file, circumstances}, groups.size());
    if (is_new) groups.emplace_back();
    groups[place->second].push_back(index);
  }
  return groups;
}

}  // namespace dagwright::studies
