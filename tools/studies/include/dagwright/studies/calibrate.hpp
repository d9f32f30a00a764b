#pragma once

#include <map>
#include <string>
#include <vector>

#include "dagwright/dagwright.hpp"
#include "dagwright/models/cost_model.hpp"

namespace dagwright::studies {

/// What a device's micro-benchmarks gave.
struct Measurements {
  std::string description;
  std::string source;
  bool simulated = false;
  bool has_peer = false;
  formats::Overrides facts;                              ///< The model's keys that need no fit.
  std::map<std::string, std::vector<double>> rounds_ns;  ///< By benchmark.
};

struct Calibration {
  struct Residual {
    std::string group;
    std::string benchmark;
    double measured_ns = 0;  ///< The median.
    double spread = 0;       ///< Between the quartiles, as a fraction of that.
    double fitted_ns = 0;

    double error() const { return fitted_ns / measured_ns - 1; }
  };

  CostModel model;
  std::vector<Residual> residuals;
};

using ReportStep = std::function<void(const std::string& step)>;

/// Runs for about `time_ns`, but at least three rounds. On `sim` it measures the given model, which checks
/// the method. Throws `InputError` and `DeviceError`.
Measurements measure_device(const OpenOptions& device, Nanoseconds time_ns, const ReportStep& progress = {});

/// Finds the costs under which the simulator gives the same times for the same benchmarks. It uses all cores,
/// and settles for fewer rounds if it would take much longer than `time_ns`.
Calibration fit_model(const Measurements& measurements, Nanoseconds time_ns, const ReportStep& progress = {});

}  // namespace dagwright::studies
