#include "dagwright/studies/statistics.hpp"

#include <algorithm>
#include <boost/math/distributions/binomial.hpp>

namespace dagwright::studies {

Estimate estimate(std::vector<double> samples) {
  constexpr double each_tail = 0.025;
  std::ranges::sort(samples);
  // The sign test: each sample falls below the true median with a chance of one half.
  const boost::math::binomial below(static_cast<double>(samples.size()), 0.5);
  std::size_t trimmed = 0;
  while (cdf(below, static_cast<double>(trimmed + 1)) <= each_tail) ++trimmed;
  return {samples[samples.size() / 2], samples[trimmed], samples[samples.size() - 1 - trimmed]};
}

double quantile(std::vector<double> samples, double fraction) {
  std::ranges::sort(samples);
  return samples[std::min(samples.size() - 1,
                          static_cast<std::size_t>(fraction * static_cast<double>(samples.size())))];
}

}  // namespace dagwright::studies
