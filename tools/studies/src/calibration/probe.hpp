#pragma once

#include <functional>
#include <string>
#include <vector>

#include "dagwright/dagwright.hpp"
#include "dagwright/seams/driver.hpp"
#include "dagwright/seams/platform.hpp"

namespace dagwright::studies {

/// A micro-benchmark, which runs unchanged on a device and in the simulator.
struct Probe {
  std::string name;
  std::function<Nanoseconds(Machine&)> run;
  bool on_null = false;
  double weight = 1;
  bool is_slow = false;  ///< So it sits out most rounds.
};

/// A model's key, as a quantity in which times are about linear.
struct Cost {
  enum class Unit : std::uint8_t { nanoseconds, percent, nanoseconds_a_megabyte };

  std::string key;
  double guess = 0;
  Unit unit = Unit::nanoseconds;
};

/// Costs that are fitted together, with those of the earlier groups held fixed.
struct ProbeGroup {
  std::string name;
  std::vector<Cost> costs;
  std::vector<Probe> probes;
  int most_rounds = 12;
  double pull_to_guess = 0.002;
};

/// What a device has, which decides the probes that can run.
struct Abilities {
  bool batches = false;
  bool has_peer = false;
};

ProbeGroup thread_probes();
std::vector<ProbeGroup> driver_probes(const Abilities& abilities);
ProbeGroup batch_probes();
std::vector<ProbeGroup> scheduler_probes();

/// Launches on one stream with no runtime, and the time of each.
Nanoseconds time_bare_launch(Machine& machine);

inline Nanoseconds in_world(Machine& machine, const std::function<Nanoseconds(const World&)>& body) {
  Nanoseconds time_ns = 0;
  machine.run_bare([&](const World& world) { time_ns = body(world); });
  return time_ns;
}

}  // namespace dagwright::studies
