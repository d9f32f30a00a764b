#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "dagwright/dagwright.hpp"
#include "dagwright/rules/timeline.hpp"
#include "dagwright/scenarios/player.hpp"

namespace dagwright::studies {

/// For a search, or one trial of a comparison.
inline constexpr Nanoseconds default_budget_ns = 60'000'000'000;

struct RunRequest {
  OpenOptions machine;  ///< The scenario sets its devices and context.
  /// If given: this many runs after a warm-up, each on a new runtime. The simulator needs only one.
  std::optional<std::uint32_t> runs;
  /// No warm-up, and every run compiles its kernels inside the measured time.
  bool cold = false;
  /// If given, it gets one more run, after those that are timed, since recording slows a real run down.
  rules::Timeline* timeline = nullptr;
};

enum class Outcome : std::uint8_t { completed, deadlock, wrong_data, device_error, out_of_budget };

std::string_view name_of(Outcome outcome);

struct RunResult {
  Outcome outcome = Outcome::completed;
  std::string explanation;
  DeviceDescription device;
  scenarios::PlayResult play;  ///< Of the median run, or of the first that went wrong.
  std::optional<Nanoseconds> device_span_ns;
  std::uint32_t runs = 1;
  Nanoseconds fastest_ns = 0;
  Nanoseconds slowest_ns = 0;
};

/// With the scenario's devices and context, and no monitor in the simulator.
OpenOptions options_for(const scenarios::Scenario& scenario, OpenOptions options);

/// On a machine opened with `options_for`. Throws `InputError`. A device that fails is an outcome.
RunResult run_once(const scenarios::Scenario& scenario, Machine& machine, bool cold = false,
                   rules::Timeline* timeline = nullptr);

/// Of completed runs, of which there must be one.
RunResult median_of(std::vector<RunResult> results);

/// For a run that had to be abandoned.
RunResult unfinished_on_a_device();

/// Throws `InputError`. A device that is missing or fails is an outcome.
RunResult run_scenario(const scenarios::Scenario& scenario, const RunRequest& request);

}  // namespace dagwright::studies
