// Faults planted through doubles, to show that the checks can fail.

#include <gmock/gmock.h>

#include "dagwright/catalog.hpp"
#include "dagwright/rules/monitor.hpp"
#include "dagwright/sim/simulation.hpp"
#include "support/doubles.hpp"
#include "support/scenarios.hpp"

namespace dagwright::test {
namespace {

using testing::HasSubstr;

const CostModel& h100() {
  static const CostModel model = load_model(default_model);
  return model;
}

/// Forgets that commands read buffers, or follow events.
class ForgetfulScheduler final : public SchedulerDouble {
 public:
  using SchedulerDouble::SchedulerDouble;

  Completion submit(Command& command) override {
    if (command.identity.label == "forgotten") {
      command.after.clear();
      command.accesses.clear();
    }
    return SchedulerDouble::submit(command);
  }
};

scenarios::PlayResult play_forgetfully(const std::string& text) {
  const scenarios::Scenario scenario = scenario_of(text);
  scenarios::PlayResult result;
  const sim::Ending ending = sim::Simulation(h100(), {}).run([&](const World& world) {
    Runtime runtime(world, [](const Services& services) {
      return std::make_unique<ForgetfulScheduler>(load_policy("default").factory()(services));
    });
    result = play(scenario, runtime);
  });
  EXPECT_EQ(ending, sim::Ending::completed);
  return result;
}

TEST(DroppedEdge, BetweenTwoWritersGivesWrongData) {
  const auto text = [](const std::string& second) {
    return "memory: {p: 8}\nthreads: {main: [{kernel: k, time: 1 ms, write: [p], event: e}, {kernel: " +
           second + ", read_write: [p], after: [e]}]}";
  };
  EXPECT_EQ(play_forgetfully(text("remembered")).wrong_data, "");
  EXPECT_THAT(play_forgetfully(text("forgotten")).wrong_data, HasSubstr("byte 0 of p holds"));
}

TEST(DroppedEdge, ToAMereReaderShowsInTheDigest) {
  EXPECT_THAT(play_forgetfully("buffers: {a: 8}\nthreads: {main: [{kernel: k, time: 1 ms, write: [a]}, "
                               "{kernel: forgotten, read: [a]}]}")
                  .wrong_data,
              HasSubstr("some command read other values"));
}

TEST(Monitor, SeesAStreamWaitThatTheDriverDropped) {
  const scenarios::Scenario scenario = scenario_of(R"(
queues: {one: {in_order: true}, other: {in_order: true}}
threads:
  main:
    - {kernel: produce, queue: one, time: 1 ms, event: e}
    - {kernel: consume, queue: other, after: [e]})");
  rules::Monitor monitor;
  sim::Simulation(h100(), {.observer = &monitor}).run([&](const World& world) {
    DriverDouble driver(world.driver, [](DriverCall call) { return call != DriverCall::stream_wait; });
    Runtime runtime({world.platform, driver, world.observer}, load_policy("default").factory());
    play(scenario, runtime);
  });
  EXPECT_EQ(monitor.violation(),
            "kernel consume (test.yaml:6) started before kernel produce (test.yaml:5) was complete");
}

}  // namespace
}  // namespace dagwright::test
