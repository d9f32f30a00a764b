// What `default` promises, shown in virtual time so that nothing here depends on the machine's speed.

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "support/scenarios.hpp"

namespace dagwright::test {
namespace {

using scenarios::load_scenario;
using scenarios::PlayResult;

constexpr Nanoseconds us = 1'000;
constexpr Nanoseconds ms = 1'000'000;

TEST(Direct, LaunchesEachKernelOfAChainWithNextToNoEvents) {
  const PlayResult chain = play_on({.policy = "direct"}, load_scenario("chain"));
  EXPECT_EQ(chain.driver_calls[DriverCall::launch], 10'000U);
  EXPECT_EQ(chain.driver_calls[DriverCall::batch_launch], 0U);
  EXPECT_LE(chain.driver_calls[DriverCall::event_record], 10U);
  EXPECT_EQ(chain.counters[Work::cache_lookup], 10'000U);
}

TEST(Submission, NeverWaitsForADependency) {
  const PlayResult result = simulate(R"(
memory: {p: 8, h: {size: 8, place: pageable}}
threads:
  main:
    - {host_task: slow, time: 50 ms, event: e}
    - {kernel: k, after: [e], time: 50 ms}
    - {kernel: k, time: 50 ms, write: [p], event: k}
    - {copy: p, to: h, after: [k]})");
  EXPECT_LT(result.host.submit_ns, 200 * us);
}

TEST(Scheduling, StartsAReadyCommandThoughNobodyWaits) {
  const PlayResult result = simulate(R"(
buffers: {a: 8}
threads:
  main:
    - {host_task: first, write: [a], time: 1 ms}
    - {kernel: k, read_write: [a], time: 1 ms}
    - {host_task: last, read: [a], time: 1 ms}
    - {work: 10 ms})");
  EXPECT_LT(result.elapsed_ns, 10 * ms + 200 * us);
}

TEST(Scheduling, RunsTheBranchesOfADiamondTogether) {
  const std::string text = R"(
buffers: {a: 8, b: {size: 8, count: 4}}
kernels: {k: {time: 1 ms}}
threads:
  main:
    - {kernel: k, write: [a]}
    - {repeat: 4, index: i, do: [{kernel: k, read: [a], write: [b(i)]}]}
    - {kernel: k, read: [b(0 .. 3)]})";
  for (const char* const policy : {"default", "direct"}) {
    EXPECT_NEAR(static_cast<double>(simulate(text, policy).elapsed_ns), 3 * ms, 200 * us) << policy;
  }
}

TEST(Scheduling, DoesNotHoldAWaitBehindLaterWorkOfTheQueue) {
  const PlayResult result = simulate(R"(
queues: {s: {in_order: true}}
threads:
  main: [{kernel: k, time: 1 ms, event: e}, {kernel: k, time: 100 ms}, {wait: e}, {work: 100 ms}])");
  EXPECT_LT(result.elapsed_ns, 102 * ms);
}

TEST(Scheduling, DoesTheSameWorkPerCommandWhateverTheBacklog) {
  const auto work_per_command = [](const char* name, int count) {
    const PlayResult result = play_on({}, load_scenario(name, {{"n", std::to_string(count)}}));
    return static_cast<double>(result.counters[Work::edge] + result.counters[Work::walk_visit] +
                               result.counters[Work::list_scan]) /
           count;
  };
  for (const char* const name : {"host-task-backlog", "many-readers"}) {
    EXPECT_LT(work_per_command(name, 30'000), 1.5 * work_per_command(name, 1'000)) << name;
  }
}

TEST(Residency, MovesDataOnlyToReadersThatLackIt) {
  const auto copies = [](const char* steps) {
    return simulate(fmt::format(R"(
devices: 2
queues: {{near: {{}}, far: {{device: 1}}}}
buffers: {{a: 64}}
threads: {{main: [{{kernel: k, write: [a]}}, {}]}})",
                                steps))
        .driver_calls[DriverCall::copy];
  };
  EXPECT_EQ(copies("{kernel: k, read: [a]}"), 0U);
  EXPECT_EQ(copies("{host_task: h, read: [a]}, {host_task: h, read: [a]}, {kernel: k, read: [a]}"), 1U);
  EXPECT_EQ(copies("{kernel: k, queue: far, read: [a]}, {host_task: h, read: [a]}"), 2U);
  EXPECT_EQ(copies("{kernel: k, queue: far, write: [a]}"), 0U);
}

TEST(HostTasks, ThatThrowStillCompleteAndTheirDependantsRun) {
  const PlayResult result = simulate(R"(
buffers: {a: 8}
threads: {main: [{host_task: h, write: [a], do: [{throw: no luck}]}, {kernel: k, read_write: [a]}]})");
  EXPECT_EQ(result.async_errors, 1U);
  EXPECT_EQ(result.first_async_error, "no luck");
  EXPECT_EQ(result.driver_calls[DriverCall::launch], 1U);
}

TEST(HostTasks, CannotMeetOnAFixedPoolOfOne) {
  const studies::RunResult result =
      studies::run_scenario(load_scenario("host-tasks-meet"), {{.policy_options = {{"host_threads", "1"}}}});
  EXPECT_EQ(result.outcome, studies::Outcome::deadlock);
  EXPECT_NE(
      result.explanation.find("host task speaker (host-tasks-meet.yaml:5) is ready, but nothing starts it"),
      std::string::npos);
}

TEST(Scheduling, DoesNotHoldOtherQueuesBehindAPageableCopy) {
  const PlayResult result = simulate(R"(
queues: {one: {in_order: true}, other: {in_order: true}}
memory: {p: 8, h: {size: 8, place: pageable}}
threads:
  main: [{kernel: k, time: 1 s}, {copy: p, to: h}, {work: 1 ms}, {kernel: k, queue: other, time: 1 s}])");
  EXPECT_LT(result.elapsed_ns, 1010 * ms);
}

TEST(Scheduling, ReleasesAHostTaskWhileALaterKernelOfItsLaneIsWatched) {
  const PlayResult result = simulate(R"(
queues: {s: {in_order: true}, q: {}}
threads:
  main:
    - {kernel: k, time: 10 ms, event: early}
    - {kernel: k, time: 1 s}
    - {host_task: last}
    - {work: 1 ms}
    - {host_task: long, queue: q, after: [early], time: 1 s})");
  EXPECT_LT(result.elapsed_ns, 1020 * ms);
}

TEST(Scheduling, DoesNotRescanABacklogForEachFreeKernel) {
  const PlayResult result = simulate(R"(threads:
  main:
    - {host_task: gate, event: g, do: [{await: go}]}
    - {repeat: 1023, do: [{kernel: held, after: [g]}]}
    - {repeat: 1000, do: [{kernel: free}]}
    - {set: go})");
  EXPECT_LT(result.counters[Work::list_scan], 3 * result.commands);
}

}  // namespace
}  // namespace dagwright::test
