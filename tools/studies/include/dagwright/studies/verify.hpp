#pragma once

#include <optional>
#include <string>
#include <vector>

#include "dagwright/studies/compare.hpp"

namespace dagwright::studies {

struct VerifyRequest {
  CompareRequest trials;  ///< With a real device.
  bool rescales = true;
};

struct Verification {
  struct Row {
    Trial measured;
    RunResult predicted;
    /// What one more run, with the device's work timed, did against the ordering rules.
    std::optional<std::string> misorder;
    bool order_checked = false;

    /// Of the prediction, as a fraction of the measured time, if both runs completed.
    std::optional<double> error() const;
  };

  /// Two rows that differ only in policy, and by more than `clear_difference` on the device.
  struct Pair {
    std::size_t faster = 0;
    std::size_t slower = 0;
    bool ranked_alike = false;
  };

  static constexpr double clear_difference = 0.1;

  std::vector<Row> rows;
  std::vector<Pair> pairs;
  // One launch of a bare loop. Host costs were multiplied by their ratio, if the request said so.
  Nanoseconds bare_launch_ns = 0;
  Nanoseconds modelled_launch_ns = 0;
  double host_scale = 1;
  bool model_measured = false;
};

/// The caller must have neither threads nor an open device. Throws `InputError`, and `DeviceError` if the
/// device is missing.
Verification verify(const VerifyRequest& request);

}  // namespace dagwright::studies
