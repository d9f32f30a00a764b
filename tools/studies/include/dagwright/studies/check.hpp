#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "dagwright/catalog.hpp"
#include "dagwright/check/search.hpp"
#include "dagwright/dagwright.hpp"
#include "dagwright/scenarios/scenario.hpp"

namespace dagwright::studies {

enum class FindingKind : std::uint8_t {
  program_deadlock,
  program_race,
  not_portable,
  runtime_deadlock,
  misordered,
  blocking_submit,
  stranded
};

std::string_view name_of(FindingKind kind);
/// Throws `InputError` at `place`.
FindingKind finding_kind_named(std::string_view name, const formats::Place& place);
std::string_view name_of(check::Verdict verdict);

struct CheckRequest {
  OpenOptions machine;  ///< Its policy, model and budget count. The budget is a minute if it has none.
  bool program_only = false;
  std::uint64_t max_states = check::SearchOptions().max_states;
  std::set<FindingKind> allowed{
      FindingKind::stranded};  ///< These are reported, but make no verdict `faulty`.
  /// Called about once a second with the states seen so far.
  std::function<void(std::uint64_t states)> progress;
  bool replays_programs_hang = true;  ///< Searches the runtime for a schedule of it.
};

struct CheckResult {
  struct Finding {
    FindingKind kind;
    std::string explanation;
    rules::WaitForGraph graph;  ///< Empty for a race.
    std::optional<std::string> replay;
    std::vector<std::string> schedule;
    bool shortest = false;
  };

  check::Verdict verdict = check::Verdict::inconclusive;
  check::Verdict program = check::Verdict::inconclusive;
  std::optional<check::Verdict> runtime;  ///< None if it was not asked for.
  bool exhaustive = false;                ///< Of the runtime's search, whatever it found.
  std::string method;
  std::uint64_t commands = 0;
  std::uint64_t commands_without_accesses = 0;  ///< Kernels and host tasks whose races cannot be checked.
  std::uint64_t executions = 0;
  std::uint64_t sampled_executions = 0;
  std::uint64_t states = 0;
  DriverCallCounts driver_calls;
  WorkCounts counters;
  std::vector<Finding> findings;
};

/// Checks the program against the ideal runtime, then the policy's real code on it. Throws `InputError`.
CheckResult check_scenario(const scenarios::Scenario& scenario, const CheckRequest& request);
/// With the request's policy and model already loaded.
CheckResult check_scenario(const scenarios::Scenario& scenario, const CheckRequest& request,
                           const Policy& policy, const CostModel& model);

/// Runs the schedule of a finding's token, under the same policy and model, and returns what it shows.
std::vector<check::Finding> replay_scenario(const scenarios::Scenario& scenario, const OpenOptions& machine,
                                            const std::string& token);

}  // namespace dagwright::studies
