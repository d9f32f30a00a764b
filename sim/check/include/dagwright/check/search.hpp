#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "dagwright/counters.hpp"
#include "dagwright/models/cost_model.hpp"
#include "dagwright/rules/wait_for_graph.hpp"
#include "dagwright/runtime.hpp"

namespace dagwright::check {

/// It must do the same whenever it is shown the same, and share data between threads only through the
/// platform's primitives. Kernels, copies and fills have no effect on memory. What escapes it is rethrown.
using Program = std::function<void(const World&)>;

/// What was picked at each point with more than one option.
using Choices = std::vector<std::uint32_t>;

std::string token_of(const Choices& choices);
/// Throws `InputError`.
Choices choices_of(std::string_view token);

struct SearchOptions {
  std::uint32_t devices = 1;
  bool shared_context = false;
  std::uint64_t max_states = 10'000'000;
  /// Without it, and the reductions that go with it, every schedule is run, which only tiny programs allow.
  /// It is the cross-check.
  bool merge_states = true;
  /// If given, and the search is not over when a fifth is left, the rest goes on sampling.
  std::optional<std::chrono::nanoseconds> budget{};
  std::uint64_t seed = 0;
  /// Called about once a second with the states seen so far.
  std::function<void(std::uint64_t states)> progress{};
};

enum class Verdict : std::uint8_t { proved, faulty, inconclusive };

struct Finding {
  /// `stranded` alone leaves the verdict `proved`.
  enum class Kind : std::uint8_t { deadlock, misordered, blocking_submit, stranded };

  Kind kind{};
  std::string explanation;
  rules::WaitForGraph graph;  ///< When it showed.
  Choices choices;
  std::vector<std::string> schedule;  ///< What happened on the way.
  bool shortest = false;              ///< No schedule with fewer steps shows this kind.
};

constexpr bool ends_the_search(Finding::Kind kind) { return kind <= Finding::Kind::misordered; }

struct SearchResult {
  Verdict verdict = Verdict::inconclusive;
  bool exhaustive = false;
  std::vector<Finding> findings;  ///< At most one of each kind, the gravest first.
  std::uint64_t executions = 0;
  std::uint64_t sampled_executions = 0;  ///< Of those.
  std::uint64_t states = 0;
  // Summed over executions, to show which paths were reached.
  DriverCallCounts driver_calls;
  WorkCounts counters;
};

/// Runs `program` under every schedule of its threads, the device's completions and the choices marked with
/// `Platform::choose`, with both real and tiny values for `Platform::limit`. Of the model, only the hidden
/// edges and the host cores count.
SearchResult search(const CostModel& model, const SearchOptions& options, const Program& program);

/// Runs one schedule, and returns what it shows, the gravest first.
std::vector<Finding> replay(const CostModel& model, const SearchOptions& options, const Choices& choices,
                            const Program& program);

}  // namespace dagwright::check
