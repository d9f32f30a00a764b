#include "device_facts.hpp"

#include <algorithm>

#include "dagwright/formats/expression.hpp"
#include "dagwright/models/cost_model.hpp"
#include "dagwright/scenarios/data_kernel.hpp"
#include "dagwright/seams/guarded.hpp"
#include "rig.hpp"

namespace dagwright::studies {
namespace {

constexpr Nanoseconds long_ns = 10'000'000;

/// Whether `call` waits for a long kernel on another stream. The best of three, since a hiccup looks the
/// same.
bool waits_for_device(Rig& rig,
                      const std::function<std::function<void()>(std::size_t attempt)>& prepare_call) {
  for (std::size_t attempt = 0; attempt < 3; ++attempt) {
    const std::function<void()> call = prepare_call(attempt);
    rig.launch(1, {long_ns});
    rig.driver.flush(rig.stream(1));
    const Nanoseconds time_ns = rig.time_of(call);
    rig.drain();
    if (time_ns < long_ns / 2) return false;
  }
  return true;
}

bool starts_unflushed(Rig& rig) {
  for (int attempt = 0; attempt < 3; ++attempt) {
    rig.launch(0, {long_ns});
    rig.platform.sleep(2 * long_ns);
    if (rig.time_of([&] { rig.drain(); }) < long_ns / 2) return true;
  }
  return false;
}

/// The runtime never has more in a stream than the most that is tried.
int find_queue_depth(Rig& rig) {
  constexpr int most = 4096;
  constexpr Nanoseconds gate_ns = 20 * long_ns;
  const Launch launch = rig.kernel({});
  rig.launch(0, {gate_ns});
  rig.driver.flush(rig.stream());
  int depth = 1;
  while (depth < most && rig.time_of([&] { rig.driver.launch(rig.stream(), {}, launch); }) < gate_ns / 4)
    ++depth;
  rig.drain();
  return depth;
}

/// Each stream is given two kernels before the next gets any, so one that shares a queue starts a round late.
int count_hardware_queues(Rig& rig) {
  constexpr int most = 64;
  constexpr Nanoseconds time_ns = 1'500'000;
  const auto overlap = [&](int streams) {
    return rig.time_of([&] {
      for (int step = 0; step < 2 * streams; ++step) {
        rig.launch(step / 2, {time_ns});
        rig.driver.flush(rig.stream(step / 2));
      }
      rig.drain();
    }) < time_ns * 29 / 10;
  };
  int queues = 1;
  for (int failures = 0; queues < most && failures < 3;) {
    const bool overlapped = overlap(2 * queues);
    failures = overlapped ? 0 : failures + 1;
    if (overlapped) queues *= 2;
  }
  return queues;
}

Nanoseconds time_pause(Rig& rig) {
  constexpr int pauses = 2000;
  Nanoseconds least_ns = INT64_MAX;
  for (int attempt = 0; attempt < 20; ++attempt)
    least_ns = std::min(least_ns, rig.time_of([] { Mutex::pause(pauses); }));
  return least_ns / pauses;
}

Nanoseconds time_cached_load(const World& world) {
  Rig rig(world);
  std::vector<Nanoseconds> times_ns;
  times_ns.reserve(4);
  for (std::size_t variant = 0; variant < 4; ++variant)
    times_ns.push_back(rig.time_of([&] { rig.kernel({.variant = variant}); }));
  return *std::ranges::min_element(times_ns);
}

}  // namespace

formats::Overrides find_facts(Machine& machine, const OpenOptions& options) {
  formats::Overrides facts;
  const auto set_switch = [&](const char* key, bool value) { facts[key] = value ? "true" : "false"; };
  in_world(machine, [&](const World& world) {
    const DriverTraits& traits = world.driver.traits();
    Rig rig(world);
    rig.launch(0, {});
    rig.drain();
    set_switch("batches", traits.batches);
    set_switch("needs_flush", traits.needs_flush);
    set_switch("flushes_itself", traits.needs_flush && starts_unflushed(rig));
    set_switch("pageable_copy_blocks", traits.pageable_copy_blocks);
    set_switch("reaches_pinned", traits.reaches_pinned);
    set_switch("kernels_cached", false);
    set_switch("free_synchronizes", waits_for_device(rig, [&](std::size_t /*attempt*/) {
                 void* const memory = rig.driver.allocate(MemoryKind::device, {}, 64);
                 return [&, memory] { rig.driver.free(MemoryKind::device, {}, memory); };
               }));
    set_switch("first_launch_synchronizes", waits_for_device(rig, [&](std::size_t attempt) {
                 return [&, launch = rig.kernel({.variant = attempt + 1})] {
                   rig.driver.launch(rig.stream(), {}, launch);
                 };
               }));
    for (std::size_t variant = 0; variant < 4; ++variant) rig.kernel({.variant = variant});
    facts["queue_depth"] = std::to_string(find_queue_depth(rig));
    facts["hardware_queues"] = std::to_string(count_hardware_queues(rig));
    facts["pause"] = formats::exact_time(time_pause(rig));
    facts["host_cores"] = std::to_string(world.platform.cores());
    facts["device_slots"] =
        std::to_string(traits.resident_threads != 0 ? scenarios::shape_for(1, traits.resident_threads).grid.x
                                                    : world.platform.cores());
    return 0;
  });
  // The same kernels, on a machine that has not built them yet.
  OpenOptions warm = options;
  if (is_simulated(options.device)) {
    warm.model_costs["kernels_cached"] = "true";
    // No experiment on the simulator shows these.
    const CostModel model = load_model(options.model, options.model_costs);
    facts["device_slots"] = std::to_string(model.device_slots);
    facts["pause"] = formats::exact_time(model.pause_ns);
  }
  Machine second = open(warm);
  facts["load_cached"] = formats::exact_time(in_world(second, time_cached_load));
  return facts;
}

}  // namespace dagwright::studies
