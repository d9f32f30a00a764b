#pragma once

#include <functional>
#include <vector>

namespace dagwright {

using Numbers = std::vector<double>;

struct FitProblem {
  /// Where the search starts, each positive. It also settles what the samples cannot tell apart.
  Numbers guess;
  Numbers measured;  ///< Each positive.
  Numbers weights;   ///< One for each sample.
  /// The samples that each of several sets of costs would give.
  std::function<std::vector<Numbers>(const std::vector<Numbers>& costs)> predict;
  /// A cost of twice its guess counts as a sample with about this error.
  double pull_to_guess = 0.004;
  int most_rounds = 10;
  /// Asked before each round after the second.
  std::function<bool()> has_time = [] { return true; };
};

/// The non-negative costs with the least relative error. A simulated time is piecewise linear in the costs,
/// so each round takes its slopes and solves non-negative least squares. Large errors count linearly, so that
/// one sample which no cost explains does not spoil the rest.
Numbers fit(const FitProblem& problem);

/// The x >= 0 that brings `rows` * x nearest to `target`.
Numbers non_negative_least_squares(const std::vector<Numbers>& rows, const Numbers& target);

}  // namespace dagwright
