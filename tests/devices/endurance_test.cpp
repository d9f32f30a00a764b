#include <gmock/gmock.h>
#include <unistd.h>

#include <fstream>
#include <thread>

#include "devices/on_each_device.hpp"
#include "support/property.hpp"

namespace dagwright::test {
namespace {

std::int64_t resident_bytes() {
  std::int64_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> pages;
  return pages * sysconf(_SC_PAGESIZE);
}

class Endurance : public OnEachDevice {};

TEST_P(Endurance, KernelsFromFourThreadsHaveRightDataInFlatMemory) {
  const auto scenario_with = [](int kernels_a_thread) {
    return scenario_of("params: {n: " + std::to_string(kernels_a_thread) + R"(}
queues: {q: {}, s: {in_order: true, count: 2}}
buffers: {own: {size: 8, count: 2}, table: 8}
memory: {p: {size: 8, count: 2}}
threads:
  a: [{repeat: n, do: [{kernel: k, read: [table], read_write: [own(0)]}]}]
  b: [{repeat: n, index: i, do: [{kernel: l, read: [table], read_write: [own(i % 1000 != 0)]}]}]
  c: [{repeat: n, do: [{kernel: k, queue: s(0), read_write: [p(0)]}]}]
  d:
    # What is behind a host task gets no back-pressure, so this thread waits for each.
    - repeat: n / 5000
      do:
        - {repeat: 5000, do: [{kernel: l, queue: s(1), read_write: [p(1)]}]}
        - {wait: done}
        - {host_task: h, queue: s(1), event: done})");
  };
  Machine machine = open({.device = GetParam()});
  play_on(machine, scenario_with(10'000));
  const std::int64_t before = resident_bytes();
  std::int64_t peak = 0;
  {
    const std::jthread sampler([&](const std::stop_token& stop) {
      for (; !stop.stop_requested(); std::this_thread::sleep_for(std::chrono::milliseconds(20)))
        peak = std::max(peak, resident_bytes());
    });
    EXPECT_GE(play_on(machine, scenario_with(100'000 * test_scale())).commands, 400'000U * test_scale());
  }
  RecordProperty("grown_bytes", std::to_string(peak - before));
  EXPECT_LT(peak - before, 32 << 20);
}

INSTANTIATE_TEST_SUITE_P(, Endurance, testing::Values("host", "cuda", "hip"), device_name);

class LostDevice : public OnEachDevice {};

/// The fault lasts as long as the process.
TEST_P(LostDevice, WakesEveryWaiterWithAnError) {
  const auto lose_it = [] {
    std::atomic<int> told = 0;
    open({.device = GetParam()}).run([&](Runtime& runtime) {
      const Queue queue = runtime.make_queue();
      const Buffer buffer = runtime.make_buffer(4);
      const Kernel stray =
          runtime.make_kernel({.name = "stray",
                               .cuda_source = "__global__ void stray(int* x, long far) { x[far] = 1; }",
                               .host = [](const LaunchShape&, const Arguments& arguments) {
                                 if (arguments.get<long>(1) != 0) throw std::runtime_error("out of bounds");
                               }});
      buffer.reserve_on_host();
      Event last;
      for (long step = 0; step < 1000; ++step)
        last = queue.submit(CommandGroup::launch(stray, {})
                                .argument(read_write(buffer))
                                .argument(step == 500 ? 1L << 40 : 0));
      queue.submit(CommandGroup::host_task([](const Arguments&) {}).uses(read(buffer)));
      const std::array<std::function<void()>, 4> waits{[&] { queue.wait(); }, [&] { runtime.wait(last); },
                                                       [&] { runtime.poll(last); },
                                                       [&] { buffer.acquire(); }};
      std::vector<std::jthread> waiters;
      waiters.reserve(waits.size());
      for (const auto& wait : waits) {
        waiters.emplace_back([&] {
          try {
            wait();
          } catch (const DeviceError&) {
            ++told;
          }
        });
      }
    });
    std::_Exit(told);
  };
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(lose_it(), testing::ExitedWithCode(4), "");
}

INSTANTIATE_TEST_SUITE_P(, LostDevice, testing::Values("host", "cuda", "hip"), device_name);

}  // namespace
}  // namespace dagwright::test
