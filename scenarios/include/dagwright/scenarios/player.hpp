#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "dagwright/counters.hpp"
#include "dagwright/runtime.hpp"
#include "dagwright/scenarios/scenario.hpp"

namespace dagwright::scenarios {

struct PlayOptions {
  /// Compile each kernel at its first launch, inside the measured time.
  bool cold = false;
  /// Read the words back and compare them with a sequential replay. A driver that does not execute, as in a
  /// search, cannot be checked.
  bool check_data = true;
  /// Called once every command is complete, before anything is read back.
  std::function<void()> when_complete;
};

/// Where the program's threads spent their time, summed over them.
struct HostTime {
  Nanoseconds total_ns = 0;
  Nanoseconds submit_ns = 0;
  Nanoseconds wait_ns = 0;
  Nanoseconds work_ns = 0;
};

/// Set-up and reading back are in none of the figures.
struct PlayFigures {
  std::uint64_t commands = 0;
  Nanoseconds ended_at_ns = 0;  ///< On the platform's clock.
  Nanoseconds elapsed_ns = 0;
  HostTime host;
  std::uint64_t async_errors = 0;
  DriverCallCounts driver_calls;
  WorkCounts counters;
  std::optional<std::uint64_t> checksum;  ///< None if the data was not checked.
};

struct PlayResult : PlayFigures {
  std::string first_async_error;
  std::string wrong_data;  ///< What differs from the replay, if anything.
};

/// The runtime must have the scenario's devices and kind of context. The first thread's steps run on the
/// caller's. Throws `InputError` for a fault that shows only when a step is played, and `DeviceError`.
PlayResult play(const Scenario& scenario, Runtime& runtime, const PlayOptions& options = {});

}  // namespace dagwright::scenarios
