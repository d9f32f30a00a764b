// Streaks of host tasks: they skip the graph, and that never holds up anything for long.

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "dagwright/studies/check.hpp"
#include "support/random_scenario.hpp"
#include "support/scenarios.hpp"

namespace dagwright::test {
namespace {

using scenarios::PlayResult;

constexpr Nanoseconds ms = 1'000'000;

/// A streak of short tasks, and then these steps.
PlayResult after_a_streak(const std::string& steps) {
  return simulate(fmt::format(R"(
buffers: {{a: {{size: 8, count: 8}}}}
threads:
  main: [{{repeat: 1000, index: i, do: [{{host_task: short, read_write: [a(i % 8)]}}]}}, {}])",
                              steps));
}

TEST(Convoy, CarriesShortTasksPastTheGraph) {
  EXPECT_LT(after_a_streak("{wait: q}").counters[Work::walk_visit], 200U);
}

TEST(Convoy, LetsLongTasksOverlap) {
  const PlayResult result =
      after_a_streak("{repeat: 8, index: i, do: [{host_task: long, read_write: [a(i)], time: 10 ms}]}");
  EXPECT_LT(result.elapsed_ns, 12 * ms);
}

TEST(Convoy, DoesNotStarveATaskBehindABlockedOne) {
  const PlayResult result =
      after_a_streak("{host_task: listener, do: [{await: go}]}, {host_task: speaker, do: [{set: go}]}");
  EXPECT_LT(result.elapsed_ns, 2 * ms);
}

TEST(Convoy, DoesNotHoldAWaitBehindLaterTasksOfAChain) {
  for (const char* const step : {"wait", "poll"}) {
    const PlayResult result = simulate(fmt::format(R"(
queues: {{s: {{in_order: true}}}}
threads:
  main:
    - {{repeat: 1000, do: [{{host_task: short, event: e}}]}}
    - {{host_task: blocked, do: [{{await: go}}]}}
    - {{{}: e}}
    - {{set: go}})",
                                                   step));
    EXPECT_LT(result.elapsed_ns, ms) << step;
  }
}

TEST(Convoy, GivesUpWhereItDoesNotPay) {
  for (const char* const steps :
       {"{repeat: 5000, index: i, do: [{host_task: h, do: [{set: f(i)}]}, {await: f(i)}]}",
        "{repeat: 200, do: [{repeat: 128, do: [{host_task: h, time: 3 us}]}, {wait: q}]}",
        "{repeat: 2000, do: [{host_task: h, queue: s, time: 20 us}]}, {kernel: k}, "
        "{repeat: 300, do: [{host_task: h, queue: s, time: 20 us}]}, {host_task: free, time: 50 ms}"}) {
    const std::string text =
        fmt::format("queues: {{q: {{}}, s: {{in_order: true}}}}\nthreads: {{main: [{}]}}", steps);
    EXPECT_LT(100 * simulate(text).elapsed_ns, 105 * simulate(text, "direct").elapsed_ns) << steps;
  }
}

TEST(Convoy, RunsRandomScenariosWithRightData) {
  for_random_scenarios({.count = 300}, [](const std::string& text) {
    return play_on({.policy_options = {{"convoy_after", "1"}}}, scenario_of(text)).wrong_data.empty();
  });
}

TEST(Convoy, IsProvedWithLooseMembersWaitsAndOtherCommands) {
  for (const char* const steps :
       {"{host_task: h, read_write: [a]}, {host_task: h, read_write: [a], event: e}, {host_task: h, "
        "read_write: [a]}, {wait: e}",
        "{host_task: h}, {host_task: listener, do: [{await: go}]}, {host_task: speaker, do: [{set: go}]}",
        "{host_task: h}, {host_task: h, write: [a]}, {kernel: k, read: [a]}",
        "{acquire: a}, {host_task: h}, {host_task: held, read: [a]}, {host_task: free, event: e}, {wait: e}, "
        "{release: a}"}) {
    const studies::CheckResult result =
        studies::check_scenario(scenario_of(fmt::format("buffers: {{a: 8}}\nthreads: {{main: [{}]}}", steps)),
                                {.machine = {.policy_options = {{"convoy_after", "1"}}}, .allowed = {}});
    EXPECT_EQ(result.verdict, check::Verdict::proved) << steps;
  }
}

}  // namespace
}  // namespace dagwright::test
