#pragma once

#include <vector>

namespace dagwright::studies {

/// A median, and an interval that holds the true one with 95% confidence, whatever the distribution.
struct Estimate {
  double median = 0;
  double low = 0;
  double high = 0;
};

/// With fewer samples, even their whole range gives less confidence than that.
inline constexpr std::size_t fewest_samples_for_confidence = 6;

/// There must be a sample.
Estimate estimate(std::vector<double> samples);

/// The sample that this fraction of them lie below. There must be one.
double quantile(std::vector<double> samples, double fraction);

}  // namespace dagwright::studies
