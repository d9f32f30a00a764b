// A failure at each driver call in turn: it must reach the caller, hang nobody and leak nothing.

#include <gmock/gmock.h>

#include <numeric>

#include "dagwright/catalog.hpp"
#include "support/doubles.hpp"
#include "support/scenarios.hpp"

namespace dagwright::test {
namespace {

struct Fate {
  std::optional<std::string> failure;  ///< Nothing if the run completed, with right data.
  DriverCallCounts calls;
};

Fate play_with_gate(const scenarios::Scenario& scenario, const OpenOptions& options,
                    const DriverDouble::Gate& gate) {
  Fate fate;
  const SchedulerFactory scheduler = load_policy(options.policy).factory();
  const RunReport report = open(studies::options_for(scenario, options)).run_bare([&](const World& world) {
    DriverDouble driver(world.driver, gate);
    {
      Runtime runtime({world.platform, driver, nullptr, world.shared_context}, scheduler);
      try {
        EXPECT_EQ(play(scenario, runtime).wrong_data, "");
        // A failure while the buffers were being destroyed is left for the next wait.
        runtime.wait(Event{});
      } catch (const DeviceError& error) {
        fate.failure = error.what();
      }
      fate.calls = driver.calls();
    }
    EXPECT_EQ(driver.objects_alive(), 0);
  });
  EXPECT_EQ(report.ending, RunReport::Ending::completed);
  return fate;
}

std::uint64_t calls_that_can_fail(const DriverCallCounts& calls) {
  return std::accumulate(calls.values.begin(), calls.values.end(), std::uint64_t{0}) -
         calls[DriverCall::free];
}

const scenarios::Scenario& every_kind_of_call() {
  static const scenarios::Scenario scenario = scenario_of(R"(
devices: 2
queues: {q: {}, s: {in_order: true}, far: {device: 1}}
buffers: {a: 8, b: 8}
memory: {p: 8, h: {size: 8, place: pageable}}
threads:
  main:
    - {kernel: k, write: [a], event: e, time: 100 us}
    - {kernel: k, queue: s, read: [a], write: [b, p], event: f}
    - {query: e}
    - {copy: p, to: h, queue: s}
    - {kernel: k, queue: far, read_write: [b]}
    - {host_task: h, read_write: [b]}
    - {fill: a}
    - {barrier: q}
    - {flush: q}
    - {poll: f}
    - {acquire: a}
    - {release: a}
    - {wait: q}
  other: [{kernel: k, queue: s, read: [b], event: e}, {wait: e}, {acquire: b, mode: read}, {release: b}])");
  return scenario;
}

class DriverFailure : public testing::TestWithParam<std::tuple<const char*, const char*>> {
 protected:
  static OpenOptions options() {
    return {.policy = std::get<0>(GetParam()), .model = std::get<1>(GetParam())};
  }

  static void fail_each_call(bool for_good) {
    const Fate sound = play_with_gate(every_kind_of_call(), options(), [](DriverCall) { return true; });
    ASSERT_FALSE(sound.failure);
    ASSERT_GT(calls_that_can_fail(sound.calls), 40U);
    for (std::uint64_t doomed = 1; doomed <= calls_that_can_fail(sound.calls); ++doomed) {
      SCOPED_TRACE(doomed);
      std::uint64_t call = 0;
      const auto gate = [&](DriverCall) {
        return ++call == doomed || (for_good && call > doomed) ? throw DeviceError("planned") : true;
      };
      EXPECT_EQ(play_with_gate(every_kind_of_call(), options(), gate).failure, "planned");
    }
  }
};

TEST_P(DriverFailure, AtAnyOneCallReachesTheCaller) { fail_each_call(false); }
TEST_P(DriverFailure, FromAnyCallOnAsOfALostDeviceReachesTheCaller) { fail_each_call(true); }

INSTANTIATE_TEST_SUITE_P(, DriverFailure,
                         testing::Combine(testing::Values("default", "direct", "acpp-2024", "acpp-instant",
                                                          "acpp-query-everywhere", "dpcpp-2024"),
                                          testing::Values("h100-cuda", "h100-opencl")),
                         [](const auto& test) {
                           return as_test_name(std::string(std::get<0>(test.param)) + "_on_" +
                                               std::get<1>(test.param));
                         });

TEST(BatchFailure, FallsBackToSingleLaunches) {
  for (const DriverCall doomed : {DriverCall::batch_instantiate, DriverCall::batch_launch}) {
    const Fate fate = play_with_gate(scenarios::load_scenario("chain"), {}, [&](DriverCall call) {
      return call == doomed ? throw DeviceError("planned") : true;
    });
    EXPECT_FALSE(fate.failure);
    EXPECT_GT(fate.calls[doomed], 0U);
  }
}

TEST(BatchFailure, OfALostDeviceAtAnyCallReachesTheCaller) {
  const scenarios::Scenario scenario = scenarios::load_scenario("stencil", {{"steps", "200"}});
  const Fate sound = play_with_gate(scenario, {}, [](DriverCall) { return true; });
  ASSERT_GT(sound.calls[DriverCall::batch_launch], 3U);
  for (std::uint64_t doomed = 1; doomed <= calls_that_can_fail(sound.calls); ++doomed) {
    std::uint64_t call = 0;
    const auto gate = [&](DriverCall) { return ++call >= doomed ? throw DeviceError("planned") : true; };
    EXPECT_EQ(play_with_gate(scenario, {}, gate).failure, "planned") << doomed;
  }
}

}  // namespace
}  // namespace dagwright::test
