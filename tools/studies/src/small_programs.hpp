#pragma once

#include <array>
#include <functional>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include "dagwright/studies/hunt.hpp"

namespace dagwright::studies {

struct SmallStep {
  StepKind kind{};
  bool in_order = false;        ///< Which queue.
  std::optional<int> buffer{};  ///< Numbered in order of first use.
  bool only_reads = false;
  std::optional<int> event{};  ///< The step of its thread that it follows or waits for.
  int held_for = 0;            ///< An accessor is released after this many more steps.

  auto operator<=>(const SmallStep&) const = default;  // NOLINT(modernize-use-nullptr): it has no pointer.
};

/// The first thread is no shorter than the second.
using SmallProgram = std::array<std::vector<SmallStep>, 2>;

/// Shorter programs come first; then those with one thread; then those with fewer accesses, events, and uses
/// of the second buffer and the in-order queue. Stops when `visit` returns false.
void for_each_program(const ProgramSpace& space, const std::function<bool(const SmallProgram&)>& visit);

SmallProgram random_program(const ProgramSpace& space, std::mt19937_64& random);

/// A scenario file that declares only what it uses.
std::string scenario_text(const SmallProgram& program);

}  // namespace dagwright::studies
