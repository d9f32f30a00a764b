#include <fmt/format.h>

#include <random>

#include "dagwright/scenarios/data_kernel.hpp"
#include "rig.hpp"

namespace dagwright::studies {
namespace {

using Probes = std::vector<Probe>;
using Unit = Cost::Unit;

constexpr int calls = 300;
/// Long enough for the host to stay ahead of the device.
constexpr Nanoseconds busy_ns = 30'000;
constexpr int busy_steps = 40;
constexpr std::size_t megabyte = 1'000'000;

/// Holds the streams back while the host fills them, so that the time is the device's alone.
Probe backlog_probe(std::size_t streams, std::size_t words) {
  return rig_probe(fmt::format("a backlog on {} streams, {} words", streams, words), [=](Rig& rig) {
    const auto fill = [&] {
      for (int step = 0; step < calls; ++step) rig.launch(step % streams, {.words = words});
    };
    const Nanoseconds gate_ns = rig.time_of([&] { fill(), rig.drain(); }) * 3 / 2;
    return rig.time_of([&] {
      rig.launch(0, {gate_ns});
      for (std::size_t stream = 1; stream < streams; ++stream) rig.link(0, stream, stream);
      fill();
      rig.drain();
    }) - gate_ns;
  });
}

Nanoseconds launch_from_threads(Rig& rig) {
  constexpr std::size_t count = 3;
  const Launch launch = rig.kernel({});
  for (std::size_t index = 0; index < count; ++index) rig.stream(index);
  return rig.time_of([&] {
    rig.on_new_threads(count, [&](std::size_t thread) {
      for (int step = 0; step < 2 * calls; ++step) rig.driver.launch(rig.stream(thread), {}, launch);
    });
  });
}

Probes launch_probes() {
  Probes probes;
  for (const std::size_t words : {1, 3, 8}) {
    probes.push_back(device_probe(fmt::format("launches of {} words", words), 2 * calls, 0,
                                  [=](Rig& rig, int) { rig.launch(0, {.words = words}); }));
  }
  for (const std::size_t streams : {3, 8}) {
    probes.push_back(
        device_probe(fmt::format("launches over {} streams", streams), 2 * calls, 0, [=](Rig& rig, int step) {
          rig.launch(step % streams, {.words = 2, .variant = static_cast<std::size_t>(step % 2)});
        }));
  }
  for (const std::size_t streams : {1, 3}) {
    probes.push_back(device_probe(fmt::format("launches and events over {} streams", streams), calls, 0,
                                  [=](Rig& rig, int step) {
                                    rig.launch(step % streams, {});
                                    rig.driver.record(rig.stream(step % streams), rig.event(step));
                                  }));
  }
  for (const int waits : {1, 2}) {
    probes.push_back(
        host_probe(fmt::format("launches that wait for {} streams", waits), calls, [=](Rig& rig, int step) {
          for (int back = 1; back <= std::min(waits, step); ++back)
            rig.driver.stream_wait(rig.stream(step % 3), rig.event(step - back));
          rig.launch(step % 3, {});
          rig.driver.record(rig.stream(step % 3), rig.event(step));
          rig.driver.flush(rig.stream(step % 3));
        }));
  }
  probes.push_back(device_probe("launches and flushes", calls, 0, [](Rig& rig, int) {
    rig.launch(0, {});
    rig.driver.flush(rig.stream());
  }));
  probes.push_back(rig_probe("launches from three threads", launch_from_threads));
  probes.back().weight = 0.3;
  return probes;
}

Probes latency_probes() {
  Probes probes;
  for (const Nanoseconds time_ns : {Nanoseconds{0}, Nanoseconds{7'000}}) {
    probes.push_back(
        device_probe(fmt::format("a kernel of {} ns and a wait", time_ns), 100, time_ns, [=](Rig& rig, int) {
          rig.launch(0, {.time_ns = time_ns, .words = 2});
          rig.driver.wait(rig.stream());
        }));
  }
  probes.push_back(device_probe("a kernel and a wait for its event", 100, 0, [](Rig& rig, int) {
    rig.launch(0, {.words = 2});
    rig.driver.record(rig.stream(), rig.event());
    rig.driver.wait(rig.event());
  }));
  for (const double share : {0.0, 0.25, 1.0}) {
    probes.push_back(device_probe(fmt::format("busy kernels of share {}", share), busy_steps, busy_ns,
                                  [=](Rig& rig, int) { rig.launch(0, {busy_ns, share, 2}); }));
  }
  probes.push_back(device_probe("busy kernels and events", busy_steps, busy_ns, [](Rig& rig, int step) {
    rig.launch(0, {busy_ns});
    rig.driver.record(rig.stream(), rig.event(step));
  }));
  for (const std::size_t streams : {2, 3, 5}) {
    probes.push_back(device_probe(fmt::format("busy kernels in turn on {} streams", streams), busy_steps,
                                  busy_ns, [=](Rig& rig, int step) {
                                    rig.launch(step % streams, {busy_ns});
                                    rig.link(step % streams, (step + 1) % streams, step);
                                  }));
  }
  probes.push_back(device_probe("busy kernels that compete for slots", 2 * busy_steps, busy_ns / 2,
                                [](Rig& rig, int step) { rig.launch(step % 4, {busy_ns, 0.5, 2}); }));
  probes.insert(probes.end(), {backlog_probe(1, 1), backlog_probe(1, 3), backlog_probe(6, 1)});
  return probes;
}

Probes event_probes() {
  const auto after_a_kernel = [](Nanoseconds time_ns, bool waits, const std::function<void(Rig&)>& ask) {
    return [=](Rig& rig) {
      rig.launch(0, {time_ns});
      rig.driver.record(rig.stream(), rig.event());
      waits ? rig.driver.wait(rig.event()) : rig.driver.flush(rig.stream());
      return rig.time_of([&] {
        for (int step = 0; step < 200; ++step) ask(rig);
      });
    };
  };
  const auto query = [](Rig& rig) { rig.driver.query(rig.event()); };
  // A scheduler's events are new, and a driver may put off its work on one until the first record.
  const auto new_events = [](Rig& rig) {
    std::vector<DriverEvent> events;
    const Nanoseconds time_ns = rig.time_of([&] {
      for (int step = 0; step < 2 * calls; ++step) {
        rig.launch(0, {});
        rig.driver.record(rig.stream(), events.emplace_back(rig.driver.create_event({})));
      }
      rig.drain();
    });
    for (const DriverEvent event : events) rig.driver.destroy(event);
    return time_ns;
  };
  return {rig_probe("queries of a pending event", after_a_kernel(1'000'000, false, query)),
          rig_probe("queries of a complete event", after_a_kernel(0, true, query)),
          rig_probe("waits for a complete event",
                    after_a_kernel(0, true, [](Rig& rig) { rig.driver.wait(rig.event()); })),
          rig_probe("launches and new events", new_events)};
}

ProbeGroup stream_group() {
  ProbeGroup group{"streams",
                   {{"launch", 2'500},
                    {"launch_argument", 10},
                    {"stream_switch", 100},
                    {"event_create", 100},
                    {"event_record", 1'000},
                    {"event_query_pending", 150},
                    {"event_query_complete", 150},
                    {"stream_wait", 400},
                    {"synchronize", 200},
                    {"flush", 20},
                    {"locked_percent", 40, Unit::percent},
                    {"launch_latency", 2'000},
                    {"completion_latency", 2'000},
                    {"dispatch", 1'000},
                    {"start_interval", 300},
                    {"grid_start", 500},
                    {"block_overhead", 300},
                    {"shortest_kernel", 600},
                    {"record_latency", 500},
                    {"cross_stream_latency", 1'000}}};
  for (const Probes& some : {launch_probes(), latency_probes(), event_probes()})
    group.probes.insert(group.probes.end(), some.begin(), some.end());
  return group;
}

ProbeGroup transfer_group(const Abilities& abilities) {
  constexpr std::size_t small = 256;
  constexpr std::size_t large = 4 * megabyte;
  const auto fill = [](std::size_t bytes) {
    return [=](Rig& rig, int /*step*/) {
      rig.driver.fill(rig.stream(), {}, {rig.memory(0, bytes), bytes, 1, 4});
    };
  };
  const auto copy = [](std::size_t bytes, MemoryKind to = MemoryKind::device, DeviceId device = {}) {
    return [=](Rig& rig, int /*step*/) {
      const bool pageable = to == MemoryKind::pinned && !rig.driver.traits().reaches_pinned;
      rig.driver.copy(rig.stream(), {},
                      {rig.memory(1, bytes, to, device), rig.memory(0, bytes), bytes, pageable});
    };
  };
  const auto between_kernels = [](const std::function<void(Rig&, int)>& transfer) {
    return [=](Rig& rig, int step) {
      rig.launch(0, {busy_ns});
      transfer(rig, step);
    };
  };
  const auto after_a_launch = [](const std::function<void(Rig&, int)>& transfer) {
    return [=](Rig& rig, int step) {
      rig.launch(0, {});
      transfer(rig, step);
    };
  };
  ProbeGroup group{
      "transfers",
      {{"copy", 2'000},
       {"fill", 1'500},
       {"copy_latency", 1'000},
       {"fill_latency", 1'000},
       {"device_bandwidth", 700, Unit::nanoseconds_a_megabyte},
       {"host_bandwidth", 20'000, Unit::nanoseconds_a_megabyte}},
      {host_probe("launches and fills", 100, after_a_launch(fill(megabyte / 16))),
       host_probe("launches and copies", 100, after_a_launch(copy(small))),
       device_probe("small fills between kernels", busy_steps, busy_ns, between_kernels(fill(small))),
       device_probe("small copies between kernels", busy_steps, busy_ns, between_kernels(copy(small))),
       device_probe("large fills between kernels", 8, busy_ns, between_kernels(fill(large))),
       device_probe("large copies to the host", 2, 0, copy(megabyte, MemoryKind::pinned))},
      6};
  if (abilities.has_peer) {
    group.costs.push_back({"peer_bandwidth", 3'000, Unit::nanoseconds_a_megabyte});
    group.probes.push_back(
        device_probe("large copies to a peer", 2, 0, copy(large, MemoryKind::device, DeviceId{1})));
  }
  return group;
}

Nanoseconds compile_a_new_kernel(const World& world) {
  // The driver's own cache has never seen that name, and ours keeps no source with the word "include".
  KernelDefinition kernel = scenarios::define_data_kernel(std::random_device()(), 2, {});
  const std::string mark = "// include\n";
  kernel.cuda_source += mark;
  kernel.opencl_source += mark;
  const Nanoseconds began_ns = world.platform.now();
  world.driver.destroy(world.driver.compile({}, kernel));
  return world.platform.now() - began_ns;
}

ProbeGroup set_up_group() {
  const auto allocations = [](bool times_freeing) {
    return [=](Rig& rig) {
      std::array<void*, 8> memories{};
      const Nanoseconds allocating_ns = rig.time_of([&] {
        for (void*& memory : memories) memory = rig.driver.allocate(MemoryKind::device, {}, 4096);
      });
      const Nanoseconds freeing_ns = rig.time_of([&] {
        for (void* const memory : memories) rig.driver.free(MemoryKind::device, {}, memory);
      });
      return times_freeing ? freeing_ns : allocating_ns;
    };
  };
  return {
      "set-up",
      {{"stream_create", 10'000}, {"allocate", 20'000}, {"free", 20'000}, {"compile", 40'000'000}},
      {host_probe("new streams", 8,
                  [](Rig& rig, int) { rig.driver.destroy(rig.driver.create_stream({}, Priority::normal)); }),
       rig_probe("allocations", allocations(false)),
       rig_probe("frees", allocations(true)),
       {.name = "a compilation",
        .run = [](Machine& machine) { return in_world(machine, compile_a_new_kernel); },
        .is_slow = true}}};
}

}  // namespace

std::vector<ProbeGroup> driver_probes(const Abilities& abilities) {
  std::vector groups{stream_group(), transfer_group(abilities), set_up_group()};
  if (abilities.batches) groups.push_back(batch_probes());
  return groups;
}

Nanoseconds time_bare_launch(Machine& machine) {
  return device_probe("", 2 * calls, 0, [](Rig& rig, int) { rig.launch(0, {}); }).run(machine) /
         (Nanoseconds{2} * calls);
}

}  // namespace dagwright::studies
