#include "dagwright/models/fit.hpp"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>
#include <numeric>

namespace dagwright {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

/// Errors up to this count as their squares (Huber's loss).
constexpr double small_error = 0.04;

Index size_of(const auto& list) { return static_cast<Index>(list.size()); }

/// Lawson and Hanson's active-set method (Solving Least Squares Problems, 1974), on the normal equations.
VectorXd solve(const MatrixXd& gram, const VectorXd& moment) {
  const Index count = moment.size();
  const double tolerance = 1e-11 * std::max(moment.cwiseAbs().maxCoeff(), 1e-300);
  VectorXd x = VectorXd::Zero(count);
  std::vector<Index> free;
  for (Index round = 0; round < 4 * count; ++round) {
    VectorXd gain = moment - gram * x;
    for (const Index index : free) gain[index] = 0;
    Index best = 0;
    if (gain.maxCoeff(&best) <= tolerance) break;
    for (free.push_back(best); !free.empty();) {
      const VectorXd wanted = MatrixXd(gram(free, free)).ldlt().solve(VectorXd(moment(free)));
      double step = 1;
      Index stopper = -1;
      for (Index place = 0; place < wanted.size(); ++place) {
        const double now = x[free[place]];
        if (wanted[place] >= 0 || now / (now - wanted[place]) >= step) continue;
        step = now / (now - wanted[place]);
        stopper = place;
      }
      for (Index place = 0; place < wanted.size(); ++place)
        x[free[place]] = std::max(0.0, std::lerp(x[free[place]], wanted[place], step));
      if (stopper < 0) break;
      x[free[stopper]] = 0;
      free.erase(free.begin() + stopper);
    }
  }
  return x;
}

double error_of(const FitProblem& problem, const Numbers& predicted, std::size_t sample) {
  return predicted[sample] / problem.measured[sample] - 1;
}

/// Above its guess the penalty grows only linearly, since a device may be many times slower.
double pull_of(const FitProblem& problem, const Numbers& costs, std::size_t cost) {
  return problem.pull_to_guess / std::sqrt(problem.guess[cost] * std::max(problem.guess[cost], costs[cost]));
}

double loss_of(const FitProblem& problem, const Numbers& costs, const Numbers& predicted) {
  double loss = 0;
  for (std::size_t sample = 0; sample < predicted.size(); ++sample) {
    const double error = std::abs(error_of(problem, predicted, sample));
    loss += problem.weights[sample] *
            (error < small_error ? error * error : small_error * (2 * error - small_error));
  }
  for (std::size_t cost = 0; cost < costs.size(); ++cost)
    loss += std::pow((costs[cost] - problem.guess[cost]) * pull_of(problem, costs, cost), 2);
  return loss;
}

/// For each sample, its slope in each cost. The steps are long, since a policy's choices make the times
/// ragged.
std::vector<Numbers> slopes_at(const FitProblem& problem, const Numbers& costs, const Numbers& predicted,
                               int round) {
  std::vector<Numbers> moved(costs.size(), costs);
  for (std::size_t cost = 0; cost < costs.size(); ++cost) {
    const double step = 0.2 * std::max(costs[cost], problem.guess[cost]);
    moved[cost][cost] += round % 2 == 1 && costs[cost] >= step ? -step : step;
  }
  const std::vector<Numbers> outcomes = problem.predict(moved);
  std::vector<Numbers> slopes(predicted.size(), Numbers(costs.size()));
  for (std::size_t sample = 0; sample < predicted.size(); ++sample) {
    for (std::size_t cost = 0; cost < costs.size(); ++cost)
      slopes[sample][cost] = (outcomes[cost][sample] - predicted[sample]) / (moved[cost][cost] - costs[cost]);
  }
  return slopes;
}

/// The best costs if the slopes held everywhere. `caution` holds them near the present ones.
Numbers best_by_slopes(const FitProblem& problem, const Numbers& costs, const Numbers& predicted,
                       const std::vector<Numbers>& slopes, double caution) {
  constexpr int reweighings = 8;
  Numbers best = costs;
  for (int pass = 0; pass < reweighings; ++pass) {
    std::vector<Numbers> rows = slopes;
    Numbers target;
    for (std::size_t sample = 0; sample < slopes.size(); ++sample) {
      const auto by_slopes = [&](const Numbers& x) {
        return std::inner_product(x.begin(), x.end(), slopes[sample].begin(), 0.0);
      };
      const double measured = problem.measured[sample];
      const double wanted = measured - predicted[sample] + by_slopes(costs);
      const double error = std::abs(by_slopes(best) - wanted) / measured;
      const double scale =
          std::sqrt(problem.weights[sample] * small_error / std::max(error, small_error)) / measured;
      for (double& slope : rows[sample]) slope *= scale;
      target.push_back(wanted * scale);
    }
    for (std::size_t cost = 0; cost < costs.size(); ++cost) {
      const double pull = pull_of(problem, costs, cost);
      for (const auto& [strength, towards] :
           {std::pair(pull, problem.guess[cost]), {caution * pull, costs[cost]}}) {
        rows.emplace_back(costs.size())[cost] = strength;
        target.push_back(strength * towards);
      }
    }
    best = non_negative_least_squares(rows, target);
  }
  return best;
}

}  // namespace

Numbers non_negative_least_squares(const std::vector<Numbers>& rows, const Numbers& target) {
  MatrixXd matrix(size_of(rows), size_of(rows.front()));
  for (Index row = 0; row < matrix.rows(); ++row)
    matrix.row(row) = VectorXd::Map(rows[row].data(), matrix.cols());
  // Costs differ by many orders of magnitude, so each column is given the same length.
  const VectorXd scales = matrix.colwise().norm().cwiseMax(1e-300).cwiseInverse();
  matrix *= scales.asDiagonal();
  const VectorXd x =
      solve(matrix.transpose() * matrix, matrix.transpose() * VectorXd::Map(target.data(), size_of(target)))
          .cwiseProduct(scales);
  return {x.begin(), x.end()};
}

Numbers fit(const FitProblem& problem) {
  Numbers costs = problem.guess;
  Numbers predicted = problem.predict({costs}).front();
  for (int round = 0, idle_rounds = 0; round < problem.most_rounds && idle_rounds < 2; ++round) {
    if (round >= 2 && !problem.has_time()) break;
    const std::vector<Numbers> slopes = slopes_at(problem, costs, predicted, round);
    std::vector<Numbers> candidates;
    for (const double caution : {0.0, 4.0, 16.0, 64.0})
      candidates.push_back(best_by_slopes(problem, costs, predicted, slopes, caution));
    const std::vector<Numbers> outcomes = problem.predict(candidates);
    const double before = loss_of(problem, costs, predicted);
    for (std::size_t candidate = 0; candidate < candidates.size(); ++candidate) {
      if (loss_of(problem, candidates[candidate], outcomes[candidate]) >= loss_of(problem, costs, predicted))
        continue;
      costs = candidates[candidate];
      predicted = outcomes[candidate];
    }
    idle_rounds = loss_of(problem, costs, predicted) > 0.98 * before ? idle_rounds + 1 : 0;
  }
  return costs;
}

}  // namespace dagwright
