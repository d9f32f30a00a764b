#include <gmock/gmock.h>

#include "support/random_scenario.hpp"
#include "support/scenarios.hpp"

namespace dagwright::test {
namespace {

using scenarios::load_scenario;
using studies::Outcome;
using testing::HasSubstr;

struct Variant {
  const char* name;
  OpenOptions options;
};

class SimulatedVariant : public testing::TestWithParam<Variant> {};

TEST_P(SimulatedVariant, RandomScenariosMatchTheirReplayAndKeepTheOrderingRules) {
  for_random_scenarios({.count = 300}, [](const std::string& text) {
    play_on(GetParam().options, scenario_of(text));
    return !HasFailure();
  });
}

INSTANTIATE_TEST_SUITE_P(
    , SimulatedVariant,
    testing::Values(
        Variant{"default", {}}, Variant{"direct", {.policy = "direct"}},
        Variant{"two_lanes_in_turn", {.policy_options = {{"placement", "round-robin"}, {"lanes", "2"}}}},
        Variant{"every_hidden_edge",
                {.model_costs = {{"needs_flush", "true"},
                                 {"hardware_queues", "1"},
                                 {"queue_depth", "2"},
                                 {"first_launch_synchronizes", "true"}}}},
        Variant{"one_core_and_a_fast_driver",
                {.model_costs = {{"host_cores", "1"}, {"launch", "50 ns"}, {"thread_start", "0"}}}}),
    [](const auto& test) { return test.param.name; });

TEST(Simulation, GivesIdenticalResultsForTheSameSeed) {
  for_random_scenarios({.count = 100}, [](const std::string& text) {
    const auto first = play_on({.seed = 7}, scenario_of(text));
    const auto second = play_on({.seed = 7, .monitor = false}, scenario_of(text));
    return first.elapsed_ns == second.elapsed_ns && first.host.submit_ns == second.host.submit_ns &&
           first.checksum == second.checksum && first.driver_calls == second.driver_calls &&
           first.counters == second.counters;
  });
}

std::string hang_of(const scenarios::Scenario& scenario) {
  const studies::RunResult result = studies::run_scenario(scenario, {});
  EXPECT_EQ(result.outcome, Outcome::deadlock);
  return result.explanation;
}

TEST(Hang, ShowsTheCycleInTheScenariosNamesAndLines) {
  EXPECT_EQ(hang_of(scenario_of("buffers: {a: 8}\nthreads:\n  main:\n  - acquire: a\n  - {kernel: scale, "
                                "read: a}\n  - wait: q\n  - release: a")),
            "These wait for one another in a cycle:\n"
            "  thread main waits on queue q (test.yaml:6) for kernel scale (test.yaml:5)\n"
            "  kernel scale (test.yaml:5) must follow host accessor a (test.yaml:4)\n"
            "  host accessor a (test.yaml:4) is held by thread main\n");
}

TEST(Hang, FollowsALockThroughAHostTask) {
  EXPECT_THAT(hang_of(scenario_of("threads: {main: [{lock: m}, {host_task: h, do: [{lock: m}, {unlock: m}]}, "
                                  "{wait: q}, {unlock: m}]}")),
              HasSubstr("host task h (test.yaml:1) waits for lock m (test.yaml:1), held by thread main"));
}

TEST(Hang, WithoutACycleNamesWhatNeverComes) {
  const std::string text = hang_of(scenario_of(R"(threads:
  main: [{host_task: h, event: e, do: [{await: go}]}, {poll: e}]
  other: [{barrier: q, event: b}, {poll: b}]
  third: [{receive: e, via: post}])"));
  EXPECT_THAT(text, HasSubstr("thread main polls an event (test.yaml:2) for host task h"));
  EXPECT_THAT(text, HasSubstr("waits for flag go (test.yaml:2), which nobody has set"));
  EXPECT_THAT(text, HasSubstr("thread third waits on channel post (test.yaml:4), on which nobody sends"));
}

TEST(Hang, LeavesOutTheMiddleOfALongChain) {
  const std::string text = hang_of(scenario_of(R"(buffers: {a: 8}
threads: {main: [{host_task: h, write: a, do: [{await: go}]}, {repeat: 5000, do: [{kernel: k, write: a, event: e}]}, {wait: e}]})"));
  EXPECT_THAT(text, HasSubstr("4989 more links"));
  EXPECT_THAT(text, HasSubstr("which nobody has set"));
}

TEST(Simulation, StopsAtItsBudget) {
  const auto endless = load_scenario("chain", {{"n", "1000000000000"}});
  EXPECT_EQ(studies::run_scenario(endless, {{.budget_ns = 10'000'000}}).outcome, Outcome::out_of_budget);
}

TEST(Simulation, CountsCompilingOnlyInAColdRun) {
  const auto scenario =
      scenario_of("kernels: {k: {compile: 150 ms}}\nthreads: {main: [{kernel: k}, {kernel: k}]}");
  EXPECT_LT(studies::run_scenario(scenario, {}).play.elapsed_ns, 100'000);
  EXPECT_NEAR(static_cast<double>(studies::run_scenario(scenario, {.cold = true}).play.elapsed_ns), 150e6,
              1e5);
}

}  // namespace
}  // namespace dagwright::test
