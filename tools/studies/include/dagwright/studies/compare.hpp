#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "dagwright/studies/run.hpp"
#include "dagwright/studies/shard.hpp"
#include "dagwright/studies/statistics.hpp"
#include "dagwright/studies/variants.hpp"

namespace dagwright::studies {

struct CompareRequest {
  std::vector<std::string> files;
  Settings settings;  ///< Its budget is for each run, and a minute if it has none.
  std::vector<Axis> axes;
  std::uint32_t rounds = 11;  ///< On a device, after a warm-up.
  Shard shard;
  ReportProgress progress;
};

/// One file under one variant.
struct Trial {
  std::shared_ptr<const scenarios::Scenario> scenario;
  Variant variant;
  OpenOptions machine;

  RunResult result;
  std::vector<double> rounds_ns;  ///< Empty unless it completed. The simulator has one.
  std::optional<Estimate> ratio;  ///< To the fastest of its group, round by round.
  bool within_noise = false;      ///< Of the trial that ranks just above it.

  bool completed() const { return result.outcome == Outcome::completed; }
};

/// Trials that it is fair to rank: those of one file that differ only in policy or, if no policy is varied,
/// all of one file. The fastest comes first, and those that did not complete last.
using Ranking = std::vector<Trial>;

/// Simulations run on all cores. On a device the variants take turns, in a child process, so the caller must
/// have neither threads nor an open device. Throws `InputError`, and `DeviceError` if the device is missing.
std::vector<Ranking> compare(const CompareRequest& request);

}  // namespace dagwright::studies
