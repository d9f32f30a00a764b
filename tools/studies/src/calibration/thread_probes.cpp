#include "dagwright/seams/guarded.hpp"
#include "probe.hpp"

namespace dagwright::studies {
namespace {

Probe thread_probe(std::string name, std::function<Nanoseconds(Platform&)> body) {
  return {std::move(name),
          [body = std::move(body)](Machine& machine) {
            return in_world(machine, [&](const World& world) { return body(world.platform); });
          },
          true};
}

Nanoseconds take_free_locks(Platform& platform) {
  Guarded<int> count(platform);
  const Nanoseconds began_ns = platform.now();
  for (int round = 0; round < 2000; ++round) ++*count.lock();
  return platform.now() - began_ns;
}

Nanoseconds start_threads(Platform& platform) {
  const Nanoseconds began_ns = platform.now();
  for (int round = 0; round < 10; ++round) platform.join(platform.spawn("probe", [] {}));
  return platform.now() - began_ns;
}

struct Rally {
  Nanoseconds serving_ns = 0;
  Nanoseconds total_ns = 0;
};

/// Two threads take turns, with a pause before each serve that is not counted.
Rally rally(Platform& platform, int rounds, Nanoseconds pause_ns) {
  Guarded<int> strokes(platform);
  Condition served(platform);
  Condition returned(platform);
  const ThreadId partner = platform.spawn("probe", [&] {
    for (int round = 0; round <= rounds; ++round) {
      ++*strokes.lock_when(served, [](int count) { return count % 2 == 1; });
      returned.notify_one();
    }
  });
  Rally times;
  for (int round = 0; round <= rounds; ++round) {
    if (round == 1) times = {};
    platform.work(pause_ns);
    const Nanoseconds began_ns = platform.now();
    ++*strokes.lock();
    served.notify_one();
    times.serving_ns += platform.now() - began_ns;
    strokes.lock_when(returned, [](int count) { return count % 2 == 0; });
    times.total_ns += platform.now() - began_ns;
  }
  platform.join(partner);
  return times;
}

}  // namespace

ProbeGroup thread_probes() {
  constexpr Nanoseconds long_enough_to_sleep_ns = 4 * Condition::spin_ns;
  return {
      "threads",
      {{"lock", 20},
       {"wake_spinning", 300},
       {"wake_yielding", 200},
       {"wake_sleeping", 20'000},
       {"wake_call", 3'000},
       {"thread_start", 30'000}},
      {thread_probe("free locks", take_free_locks), thread_probe("thread starts", start_threads),
       thread_probe("waking a spinner", [](Platform& platform) { return rally(platform, 500, 0).total_ns; }),
       thread_probe("waking a thread that yields",
                    [](Platform& platform) { return rally(platform, 200, Condition::spin_ns / 4).total_ns; }),
       thread_probe("waking a sleeper",
                    [](Platform& platform) { return rally(platform, 20, long_enough_to_sleep_ns).total_ns; }),
       thread_probe("the call that wakes a sleeper", [](Platform& platform) {
         return rally(platform, 20, long_enough_to_sleep_ns).serving_ns;
       })}};
}

}  // namespace dagwright::studies
