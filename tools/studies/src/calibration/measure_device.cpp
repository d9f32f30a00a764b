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

constexpr std::size_t fewest_rounds = 3;
constexpr std::size_t most_rounds = 31;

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

void run_probes(const ProbeGroup& group, Machine& machine, Machine& null, Measurements& measured) {
  for (const Probe& probe : group.probes) {
    std::vector<double>& rounds_ns = measured.rounds_ns[probe.name];
    if (probe.is_slow && rounds_ns.size() == fewest_rounds) continue;
    rounds_ns.push_back(
        static_cast<double>(std::max<Nanoseconds>(1, probe.run(probe.on_null ? null : machine))));
  }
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

  const std::vector<ProbeGroup> groups = probe_groups(measured.facts, measured.has_peer);
  const auto run_round = [&](std::size_t round) {
    for (const ProbeGroup& group : groups) {
      if (progress) progress(fmt::format("measuring {}, round {}", group.name, round + 1));
      run_probes(group, machine, null, measured);
    }
  };
  // The probes take turns, so that the host's drift falls on all alike. The first round only warms up, and
  // the simulator needs no other.
  run_round(0);
  if (measured.simulated) return measured;
  measured.rounds_ns.clear();
  Clock::duration last_round{};
  for (std::size_t round = 1;
       round <= fewest_rounds || (round <= most_rounds && Clock::now() + last_round < deadline); ++round) {
    const Clock::time_point began = Clock::now();
    run_round(round);
    last_round = Clock::now() - began;
  }
  return measured;
}

}  // namespace dagwright::studies
