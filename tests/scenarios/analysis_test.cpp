#include "dagwright/report/analysis.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <numeric>

#include "support/random_scenario.hpp"
#include "support/scenarios.hpp"

namespace dagwright::test {
namespace {

using report::Cause;
using rules::Timeline;

Timeline timeline_of(const std::string& text, const OpenOptions& options = {.policy = "direct"}) {
  const scenarios::Scenario scenario = scenario_of(text);
  Machine machine = open(studies::options_for(scenario, options));
  Timeline timeline;
  EXPECT_EQ(studies::run_once(scenario, machine, false, &timeline).outcome, studies::Outcome::completed);
  return timeline;
}

Nanoseconds sum_of(const report::TimeByCause& time_ns) {
  return std::accumulate(time_ns.begin(), time_ns.end(), Nanoseconds{0});
}

Cause chief_of(const report::TimeByCause& time_ns) {
  return static_cast<Cause>(std::ranges::max_element(time_ns) - time_ns.begin());
}

Cause why_idle(const std::string& steps, const OpenOptions& options = {.policy = "direct"}) {
  const std::string text = "buffers: {a: 8}\nthreads: {main: [{repeat: 50, do: [" + steps + "]}]}";
  return chief_of(report::explain_idleness(timeline_of(text, options)).at(0).idle_ns);
}

TEST(IdleTime, GoesToWhatHoldsTheDeviceUp) {
  const auto with = [](const char* key, const char* cost) {
    return OpenOptions{.policy = "direct", .model_costs = {{key, cost}}};
  };
  EXPECT_EQ(why_idle("{kernel: k}", with("launch", "50 us")), Cause::submission);
  EXPECT_EQ(why_idle("{kernel: k, write: [a]}"), Cause::submission);
  EXPECT_EQ(why_idle("{work: 50 us}, {kernel: k}"), Cause::host_work);
  EXPECT_EQ(why_idle("{kernel: k, write: [a]}, {host_task: h, write: [a], time: 100 us}"), Cause::host_task);
  EXPECT_EQ(why_idle("{kernel: k, write: [a], time: 100 us}", with("dispatch", "200 us")), Cause::dependency);
  EXPECT_EQ(why_idle("{kernel: k}, {wait: q}", with("completion_latency", "50 us")), Cause::latency);
  EXPECT_EQ(why_idle("{kernel: k, event: e}, {query: e}", with("event_query_pending", "50 us")),
            Cause::queries);
}

TEST(CriticalPath, FollowsTheLongerBranchAndCrossesWaits) {
  const Timeline timeline = timeline_of(R"(
threads:
  main:
    - {kernel: short, time: 1 ms, event: e(0)}
    - {kernel: long, time: 5 ms, event: e(1)}
    - {barrier: q}
    - {host_task: join, time: 2 ms, event: joined}
    - {work: 3 ms}
    - {wait: joined}
    - {work: 4 ms}
    - {kernel: last, time: 1 ms})");
  const report::CriticalPath path = report::find_critical_path(timeline);
  std::vector<std::string> ran;
  for (const auto& link : path.links) {
    if (link.cause <= Cause::host_task) ran.push_back(timeline.texts[timeline.commands[link.command].label]);
  }
  EXPECT_THAT(ran, testing::ElementsAre("long", "join", "last"));
  EXPECT_NEAR(static_cast<double>(path.time_ns[index_of(Cause::host_work)]), 4e6, 1e4);
}

TEST(CriticalPath, GoesThroughADestructionAndToTheThreadThatSignalled) {
  const auto chief_on_path = [](const std::string& first, const std::string& second) {
    const std::string text =
        "buffers: {a: 8}\nthreads: {one: [" + first + "], other: [" + second + ", {kernel: last}]}";
    return chief_of(report::find_critical_path(timeline_of(text)).time_ns);
  };
  EXPECT_EQ(chief_on_path("{work: 0}", "{kernel: k, time: 10 ms, write: [a]}, {destroy: a}"), Cause::kernel);
  EXPECT_EQ(chief_on_path("{work: 10 ms}, {set: f}", "{await: f}"), Cause::host_work);
  EXPECT_EQ(chief_on_path("{host_task: h, time: 10 ms, do: [{set: f}]}", "{await: f}"), Cause::host_task);
  EXPECT_EQ(chief_on_path("{kernel: k, time: 10 ms, event: e}, {wait: e}, {send: e, via: c}",
                          "{receive: e, via: c}"),
            Cause::kernel);
}

TEST(Analysis, OfRandomScenariosAccountsForAllOfTheTime) {
  for_random_scenarios({.count = 100}, [](const std::string& text) {
    const Timeline timeline = timeline_of(text, {});
    const rules::Interval window = report::window_of(timeline);
    const report::CriticalPath path = report::find_critical_path(timeline);
    Nanoseconds reached_ns = window.begin_ns;
    for (const auto& link : path.links)
      EXPECT_EQ(link.time.begin_ns, std::exchange(reached_ns, link.time.end_ns));
    EXPECT_EQ(sum_of(path.time_ns), window.length_ns());
    for (const report::DeviceIdleness& device : report::explain_idleness(timeline)) {
      Nanoseconds gaps_ns = 0;
      for (const auto& gap : device.gaps) gaps_ns += gap.time.length_ns();
      EXPECT_EQ(sum_of(device.idle_ns), gaps_ns);
      EXPECT_LE(gaps_ns, window.length_ns());
      EXPECT_THAT(device.idle_ns, testing::Each(testing::Ge(0)));
    }
    return !testing::Test::HasFailure();
  });
}

}  // namespace
}  // namespace dagwright::test
