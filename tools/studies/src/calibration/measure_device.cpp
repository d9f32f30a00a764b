#include <fmt/chrono.h>
#include <fmt/format.h>

#include <chrono>
#include <fstream>

#include "dagwright/catalog.hpp"
#include "dagwright/studies/calibrate.hpp"
#include "dagwright/version.hpp"
#include "device_facts.hpp"
#include "plan.hpp"

namespace dagwright::studies {
namespace {

std::string processor_name() {
  std::ifstream file("/proc/cpuinfo");
  for (std::string line; std::getline(file, line);) {
    if (const std::size_t colon = line.find(": ");
        line.starts_with("model name") && colon != std::string::npos)
      return line.substr(colon + 2);
  }
  return "an unknown processor";
}

bool has_peer(const OpenOptions& device) {
  OpenOptions pair = device;
  pair.devices = 2;
  return !is_simulated(device.device) && open(pair).describe().physical_devices == 2;
}

void describe_origin(Machine& machine, const OpenOptions& device, Measurements& measured) {
  in_world(machine, [&](const World& world) {
    const DriverTraits& traits = world.driver.traits();
    measured.description =
        fmt::format("{} through {}", traits.device_name, device.device.substr(0, device.device.find(':')));
    measured.source = fmt::format("dagwright {} calibrate, {:%F}; {}{} cores of {}", version,
                                  fmt::gmtime(std::time(nullptr)),
                                  traits.driver_version.empty() ? "" : traits.driver_version + "; ",
                                  world.platform.cores(), processor_name());
    return 0;
  });
}

}  // namespace

Measurements measure_device(const OpenOptions& device, Nanoseconds time_ns, const ReportStep& progress) {
  using Clock = std::chrono::steady_clock;
  const Clock::time_point deadline = Clock::now() + std::chrono::nanoseconds(time_ns);
  if (device.device.starts_with("null"))
    throw InputError("null runs nothing, so it has no model; every calibration measures it too");
  Measurements measured{.simulated = is_simulated(device.device)};
  if (progress) progress("finding the driver's limits");
  OpenOptions options = device;
  options.devices = has_peer(device) ? 2 : 1;
  options.monitor = !measured.simulated;
  Machine machine = open(options);
  describe_origin(machine, device, measured);
  measured.facts = find_facts(machine, options);
  measured.has_peer = options.devices == 2;
  options.devices = 1;
  if (measured.simulated) {
    options.model_costs = without_driver(options.model_costs);
  } else {
    options.device = "null";
  }
  Machine null = open(options);

  // The probes take turns, so that the host's drift falls on all alike. The first round only warms up.
  constexpr int fewest_rounds = 3;
  constexpr int most_rounds = 31;
  const std::vector<ProbeGroup> groups = probe_groups(measured.facts, measured.has_peer);
  Clock::duration last_round{};
  for (int round = measured.simulated ? most_rounds : 0; round <= most_rounds; ++round) {
    const Clock::time_point began = Clock::now();
    if (!measured.simulated && round > fewest_rounds && began + last_round > deadline) break;
    for (const ProbeGroup& group : groups) {
      if (progress) progress(fmt::format("measuring {}, round {}", group.name, round + 1));
      for (const Probe& probe : group.probes) {
        if (probe.is_slow && measured.rounds_ns[probe.name].size() == fewest_rounds) continue;
        const Nanoseconds sample_ns = std::max<Nanoseconds>(1, probe.run(probe.on_null ? null : machine));
        if (round != 0) measured.rounds_ns[probe.name].push_back(static_cast<double>(sample_ns));
      }
    }
    last_round = Clock::now() - began;
  }
  return measured;
}

}  // namespace dagwright::studies
