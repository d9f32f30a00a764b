#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "dagwright/counters.hpp"
#include "dagwright/models/cost_model.hpp"
#include "dagwright/runtime.hpp"

namespace dagwright::check {

struct SearchOptions {
  std::uint32_t devices = 1;
  bool shared_context = false;
  std::uint64_t max_states = 10'000'000;
  /// Without it every schedule is run, which only tiny programs allow. It is the cross-check.
  bool merge_states = true;
  std::chrono::steady_clock::time_point deadline = std::chrono::steady_clock::time_point::max();
  /// Called about once a second with the states seen so far.
  std::function<void(std::uint64_t states)> progress{};
};

enum class Verdict : std::uint8_t { proved, faulty, inconclusive };

struct Finding {
  enum class Kind : std::uint8_t { deadlock, misordered };

  Kind kind;
  std::string explanation;
};

struct SearchResult {
  Verdict verdict = Verdict::inconclusive;
  std::optional<Finding> finding;
  std::uint64_t executions = 0;
  std::uint64_t states = 0;
  DriverCallCounts driver_calls;  ///< Summed over executions, to show which paths were reached.
};

/// Runs `program` under every schedule of its threads, the device's completions and the choices marked with
/// `Platform::choose`, until one hangs or breaks the ordering rules. Of the model, only the hidden edges
/// count. Kernels, copies and fills have no effect on memory.
///
/// The program must do the same whenever it is shown the same, and share data between threads only through
/// the platform's primitives. What escapes it is rethrown here.
SearchResult search(const CostModel& model, const SearchOptions& options,
                    const std::function<void(const World&)>& program);

}  // namespace dagwright::check
