#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>

#include "dagwright/policy.hpp"
#include "dagwright/rules/program.hpp"
#include "dagwright/rules/wait_for_graph.hpp"

namespace dagwright::rules {

// Is the program sound on an ideal runtime: one that starts each command as soon as the ordering rules allow,
// and has as many host threads as it needs?

struct Limits {
  std::uint64_t max_states = 10'000'000;
  std::chrono::steady_clock::time_point deadline = std::chrono::steady_clock::time_point::max();

  bool expired() const { return std::chrono::steady_clock::now() > deadline; }
};

struct ProgramVerdict {
  bool exhaustive = false;  ///< If so, a fault that is not named here does not exist.
  std::optional<WaitForGraph> deadlock;
  std::optional<std::string> race;
  std::uint64_t states = 0;
};

/// Visits every state, which only small programs allow. Without both promises the runtime is the weakest that
/// keeps the rest, and the search stops at the first hang.
ProgramVerdict explore_program(const Program& program, const Limits& limits,
                               Promises promises = {true, true});

/// Builds the one wait-for graph that all schedules share. Returns nothing if the order of threads could
/// change it: if there are locks, or threads share a queue's order, a written buffer or an end of a channel.
std::optional<ProgramVerdict> analyse_program(const Program& program, const Limits& limits);

}  // namespace dagwright::rules
