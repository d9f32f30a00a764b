#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "dagwright/check/search.hpp"
#include "dagwright/rules/digest.hpp"

namespace dagwright::check {

using rules::Digest;

/// Decides which schedules are run. An execution always runs to its end, so that the program frees its
/// memory.
class Strategy {
 public:
  enum class Phase : std::uint8_t {
    replaying,  ///< The execution is so far the same as the last.
    exploring,  ///< `visit` is called before each choice of a step.
    coasting,   ///< States no longer matter.
  };

  virtual ~Strategy() = default;

  /// Prepares an execution, and returns whether there is one.
  virtual bool begin() = 0;
  /// Picks among at least two options. `actors` name who would move, and is empty for a choice of data.
  virtual std::size_t pick(std::size_t options, std::span<const std::uint64_t> actors) = 0;
  virtual void visit(const Digest& /*state*/) {}

  Phase phase() const { return phase_; }
  std::uint64_t states() const { return states_; }

 protected:
  Phase phase_ = Phase::coasting;
  std::uint64_t states_ = 0;
};

/// Exhaustive, backtracking by replay. Without merging it is brute force.
std::unique_ptr<Strategy> depth_first(bool merge_states);
/// Exhaustive, and visits states in order of the number of choices that lead to them.
std::unique_ptr<Strategy> breadth_first();
/// Endless sampling.
std::unique_ptr<Strategy> priority_sampling(std::uint64_t seed);
/// One execution. Throws `InputError` if the choices do not fit it.
std::unique_ptr<Strategy> fixed(Choices choices);

}  // namespace dagwright::check
