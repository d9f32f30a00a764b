#pragma once

#include "dagwright/studies/compare.hpp"
#include "device_process.hpp"

namespace dagwright::studies {

/// Everything is loaded before anything runs, so that bad input shows at once and in every shard.
std::vector<Trial> trials_of(const CompareRequest& request);

void simulate(std::vector<Trial>& trials, const ReportProgress& progress);

/// Each round starts one trial later than the last, so that none always comes first. `before_run` is told the
/// trial.
void measure(std::vector<Trial>& trials, const CompareRequest& request, DeviceProcess& device,
             const std::function<void(std::size_t)>& before_run = {});

/// The groups that it is fair to rank; see `Ranking`.
std::vector<std::vector<std::size_t>> rivals_among(const std::vector<Trial>& trials,
                                                   const std::vector<Axis>& axes);

}  // namespace dagwright::studies
