// The runtime on real threads. The search does not model weak memory, which is sound only while these are
// clean under ThreadSanitizer.

#include <gtest/gtest.h>

#include <atomic>
#include <latch>
#include <thread>

#include "support/random_scenario.hpp"
#include "support/scenarios.hpp"

namespace dagwright::test {
namespace {

class RealThreads : public testing::TestWithParam<const char*> {};

TEST_P(RealThreads, RandomScenariosMatchTheirSequentialReplay) {
  for_random_scenarios({.count = 150}, [](const std::string& text) {
    return play_on({.device = "host", .policy = GetParam()}, scenario_of(text)).wrong_data.empty();
  });
}

TEST_P(RealThreads, SoundCasesComplete) {
  ASSERT_FALSE(sound_case_names().empty());
  for (const std::string& name : sound_case_names()) {
    SCOPED_TRACE(name);
    for (int round = 0; round < 5; ++round) {
      EXPECT_TRUE(play_on({.device = "host", .policy = GetParam()}, scenarios::load_scenario(name)).checksum);
    }
  }
}

TEST_P(RealThreads, FourThreadsCanShareAQueueABufferAndAKernel) {
  Machine machine = open({.device = "host", .policy = GetParam()});
  Runtime runtime = machine.make_runtime();
  const Queue queue = runtime.make_queue();
  const Buffer counter = runtime.make_buffer(sizeof(int));
  const Kernel increment =
      runtime.make_kernel({.name = "increment", .host = [](const LaunchShape&, const Arguments& arguments) {
                             ++*arguments.get<int*>(0);
                           }});
  const auto submit_many = [&] {
    for (int round = 0; round < 3000; ++round)
      queue.submit(CommandGroup::launch(increment, {}).argument(read_write(counter)));
  };
  {
    const std::array threads{std::jthread(submit_many), std::jthread(submit_many), std::jthread(submit_many),
                             std::jthread(submit_many)};
  }
  EXPECT_EQ(*counter.acquire().data<int>(), 12'000);
}

TEST_P(RealThreads, MoreHostTasksThanCoresCanBlockAtOnce) {
  const auto tasks = static_cast<std::ptrdiff_t>(std::thread::hardware_concurrency()) + 5;
  std::latch all_running(tasks);
  std::atomic<int> finished = 0;
  open({.device = "host", .policy = GetParam()}).run([&](Runtime& runtime) {
    const Queue queue = runtime.make_queue();
    for (std::ptrdiff_t task = 0; task < tasks; ++task) {
      queue.submit(CommandGroup::host_task([&](const Arguments&) {
        all_running.arrive_and_wait();
        ++finished;
      }));
    }
  });
  EXPECT_EQ(finished, tasks);
}

INSTANTIATE_TEST_SUITE_P(, RealThreads, testing::Values("default", "direct"),
                         [](const auto& test) { return test.param; });

TEST(RealThreadsInAConvoy, RandomScenariosMatchTheirSequentialReplay) {
  for_random_scenarios({.count = 100}, [](const std::string& text) {
    return play_on({.device = "host", .policy_options = {{"convoy_after", "1"}}}, scenario_of(text))
        .wrong_data.empty();
  });
}

TEST(RealThreadsInAConvoy, AStencilSurvivesSlowTasksAndWaits) {
  const auto scenario = scenario_of(R"(
buffers: {u: {size: 8, count: 8}}
threads:
  main:
    - repeat: 30000
      index: i
      do:
        - {host_task: relax, read: [u(i % 8), u((i + 1) % 8)], write: [u((i + 4) % 8)], time: 1 ms * (i % 2999 == 0), event: e(i % 50)}
        - {wait: e(7), when: i % 1777 == 0})");
  EXPECT_EQ(play_on({.device = "host"}, scenario).checksum, play_on({.policy = "direct"}, scenario).checksum);
}

TEST(RealThreadsOfUpstream, AcppRunsRandomScenarios) {
  for (const char* const policy : {"acpp-2024", "acpp-instant", "acpp-query-everywhere"}) {
    for_random_scenarios({.count = 20, .polls = false}, [&](const std::string& text) {
      return play_on({.device = "host", .policy = policy}, scenario_of(text)).wrong_data.empty();
    });
  }
}

TEST(RealThreadsOfUpstream, DpcppRunsCasesOnWhichItCannotHang) {
  for (const char* const policy : {"dpcpp-2024", "dpcpp-host-deps"}) {
    for (const char* const name :
         {"accessors-from-two-threads", "barrier-around-host-task", "blocked-chain",
          "buffers-in-opposite-order", "shortcut-across-contexts", "two-threads-wait"})
      EXPECT_TRUE(play_on({.device = "host", .policy = policy}, scenarios::load_scenario(name)).checksum)
          << policy << " " << name;
  }
}

TEST(RealThreadsOnNull, RandomScenariosSubmitAsManyCommandsAsOnTheHost) {
  for_random_scenarios({.count = 50}, [](const std::string& text) {
    const scenarios::Scenario scenario = scenario_of(text);
    return play_on({.device = "null"}, scenario).commands == play_on({.device = "host"}, scenario).commands;
  });
}

}  // namespace
}  // namespace dagwright::test
