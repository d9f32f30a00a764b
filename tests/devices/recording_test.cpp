#include <gmock/gmock.h>

#include <algorithm>

#include "dagwright/rules/timeline.hpp"
#include "devices/on_each_device.hpp"
#include "support/random_scenario.hpp"

namespace dagwright::test {
namespace {

using rules::Timeline;
using testing::HasSubstr;
using testing::Optional;

class Recording : public OnEachDevice {
 protected:
  static Timeline timeline_of(const scenarios::Scenario& scenario, Machine& machine) {
    Timeline timeline;
    const studies::RunResult result = studies::run_once(scenario, machine, false, &timeline);
    EXPECT_EQ(result.outcome, studies::Outcome::completed) << result.explanation;
    return timeline;
  }

  static Timeline timeline_of(const scenarios::Scenario& scenario) {
    Machine machine = open(studies::options_for(scenario, {.device = GetParam(), .timed = true}));
    return timeline_of(scenario, machine);
  }
};

TEST_P(Recording, OfRandomScenariosShowsAnOrderThatTheRulesAllow) {
  std::map<bool, Machine> machines;
  for (const bool shared : {false, true})
    machines.emplace(shared,
                     open({.device = GetParam(), .devices = 2, .shared_context = shared, .timed = true}));
  for_random_scenarios({.count = 25, .pinned_memory = reaches_pinned()}, [&](const std::string& text) {
    const scenarios::Scenario scenario = scenario_of(text);
    const Timeline timeline = timeline_of(scenario, machines.at(scenario.shared_context));
    EXPECT_EQ(find_misorder(timeline), std::nullopt);
    return !HasFailure() && std::ranges::all_of(timeline.commands, [](const auto& command) {
      return command.execution.has_value();
    });
  });
}

TEST_P(Recording, OfALongBatchedRunShowsOneToo) {
  const Timeline timeline = timeline_of(scenarios::load_scenario("stencil"));
  EXPECT_GT(timeline.operations.size(), 10'000U);
  EXPECT_EQ(find_misorder(timeline), std::nullopt);
}

TEST_P(Recording, ShowsAMissingEdgeAndAWaitThatReturnedEarly) {
  const Timeline timeline = timeline_of(scenario_of(R"(
queues: {one: {in_order: true}, other: {in_order: true}}
threads:
  main:
    - {kernel: slow, time: 300 ms}
    - {host_task: quick, queue: other, event: e}
    - {wait: e})"));
  EXPECT_EQ(find_misorder(timeline), std::nullopt);
  Timeline stricter = timeline;
  stricter.commands[1].follows.push_back(0);
  EXPECT_THAT(find_misorder(stricter),
              Optional(HasSubstr("host task quick (test.yaml:6) started before kernel slow (test.yaml:5)")));
  stricter = timeline;
  stricter.waits.front().object = 0;
  EXPECT_THAT(find_misorder(stricter),
              Optional(HasSubstr("a wait (test.yaml:7) returned before kernel slow")));
}

INSTANTIATE_TEST_SUITE_P(, Recording, executing_devices(), device_name);

TEST(RecordedHalos, FollowOnlyTheirNeighboursInTime) {
  const scenarios::Scenario scenario = scenario_of(R"(
buffers: {a: 16, half: {within: a, offset: 0, size: 8}}
threads: {main: [{repeat: 500, do: [{kernel: k, read: [a]}, {kernel: k, write: [half]}]}]})");
  Machine machine = open();
  Timeline timeline;
  studies::run_once(scenario, machine, false, &timeline);
  EXPECT_THAT(timeline.commands.at(999).follows, testing::ElementsAre(997, 998));
}

TEST(RecordedBatch, IsJudgedByItsEdges) {
  Timeline timeline{.operations = {3, {.batch = 0}}, .batches = {{0, 3, {{0, 1}, {1, 2}}}}};
  for (std::uint32_t node = 0; node < 3; ++node)
    timeline.commands.push_back(
        {.kind = rules::CommandKind::kernel, .execution = rules::Interval{0, 100}, .operation = node});
  timeline.commands[2].follows = {0};
  EXPECT_EQ(find_misorder(timeline), std::nullopt);
  timeline.batches[0].edges.pop_back();
  EXPECT_NE(find_misorder(timeline), std::nullopt);
}

}  // namespace
}  // namespace dagwright::test
