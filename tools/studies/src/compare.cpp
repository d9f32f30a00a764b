#include "dagwright/studies/compare.hpp"

#include <algorithm>

#include "trials.hpp"

namespace dagwright::studies {
namespace {

Estimate ratio_of(const Trial& trial, const Trial& other) {
  std::vector<double> ratios;
  ratios.reserve(trial.rounds_ns.size());
  for (std::size_t round = 0; round < trial.rounds_ns.size(); ++round)
    ratios.push_back(std::max(trial.rounds_ns[round], 1.0) / std::max(other.rounds_ns[round], 1.0));
  return estimate(ratios);
}

void rank(Ranking& trials) {
  std::ranges::stable_sort(trials, [](const Trial& one, const Trial& other) {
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

}  // namespace

std::vector<Ranking> compare(const CompareRequest& request) {
  std::vector<Trial> trials = trials_of(request);
  if (is_simulated(request.settings.machine.device)) {
    simulate(trials, request.progress);
  } else {
    DeviceProcess device(trials);
    measure(trials, request, device);
  }
  std::vector<Ranking> rankings;
  for (const std::vector<std::size_t>& rivals : rivals_among(trials, request.axes)) {
    Ranking& ranking = rankings.emplace_back();
    for (const std::size_t index : rivals) ranking.push_back(std::move(trials[index]));
    rank(ranking);
  }
  return rankings;
}

}  // namespace dagwright::studies
