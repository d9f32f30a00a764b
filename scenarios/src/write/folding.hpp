#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "dagwright/ids.hpp"

namespace dagwright::scenarios::writing {

/// What may vary between the rounds of a loop.
struct Amounts {
  Nanoseconds work_ns = 0;  ///< Before the step.
  Nanoseconds kernel_ns = 0;
  Nanoseconds stall_ns = 0;
  std::int64_t queries = 0;
  Nanoseconds starved_ns = 0;  ///< How long the device had been waiting for the host.
};

struct FlatStep {
  std::uint32_t shape = 0;  ///< Equal for steps that differ only in their amounts.
  Amounts amounts;
};

/// A loop if it has a body, and otherwise a step.
struct FoldedStep {
  FlatStep step;
  std::size_t rounds = 1;
  std::vector<FoldedStep> body;
};

/// Folds runs of rounds that have the same shapes, and spend their time in about the same way, into loops
/// with the mean amounts. Played out, the result has the same shapes in the same order.
std::vector<FoldedStep> fold(std::span<const FlatStep> steps);

}  // namespace dagwright::scenarios::writing
