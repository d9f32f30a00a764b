// What `default` batches and what it leaves alone, in virtual time.

#include <gtest/gtest.h>

#include "dagwright/catalog.hpp"
#include "support/doubles.hpp"
#include "support/scenarios.hpp"

namespace dagwright::test {
namespace {

using scenarios::load_scenario;
using scenarios::PlayResult;

TEST(Batching, CarriesMostOfAChainThroughOnePlan) {
  const PlayResult chain = play_on({}, load_scenario("chain"));
  EXPECT_GT(chain.counters[Work::batched], 9'500U);
  EXPECT_EQ(chain.counters[Work::batched] + chain.driver_calls[DriverCall::launch], chain.commands);
  EXPECT_LE(chain.driver_calls[DriverCall::batch_instantiate], 5U);
  EXPECT_LT(2 * chain.elapsed_ns, play_on({.policy = "direct"}, load_scenario("chain")).elapsed_ns);
}

TEST(Batching, CostsALoneKernelNothing) {
  const PlayResult batching = play_on({}, load_scenario("round-trip"));
  const PlayResult direct = play_on({.policy = "direct"}, load_scenario("round-trip"));
  EXPECT_EQ(batching.elapsed_ns, direct.elapsed_ns);
  EXPECT_EQ(batching.driver_calls, direct.driver_calls);
  EXPECT_EQ(batching.driver_calls[DriverCall::event_record], 0U);
}

TEST(Batching, LeavesKernelsThatComeSlowlyToTheCaller) {
  const std::string text =
      "buffers: {a: 8}\nthreads: {main: [{repeat: 200, do: [{kernel: k, read_write: [a]}, {work: 20 us}]}]}";
  EXPECT_EQ(simulate(text).elapsed_ns, simulate(text, "direct").elapsed_ns);
}

TEST(Batching, CarriesMostOfAWideGraphWhateverItsWidth) {
  const std::vector<std::pair<std::string, formats::Overrides>> workloads{
      {"stencil", {}},     {"stencil", {{"width", "3"}}},     {"stencil", {{"width", "7"}}},
      {"independent", {}}, {"independent", {{"width", "5"}}}, {"many-readers", {}},
      {"md-step", {}}};
  for (const auto& [name, params] : workloads) {
    const PlayResult result = play_on({}, load_scenario(name, params));
    EXPECT_GT(10 * result.counters[Work::batched], 8 * result.commands) << name;
    EXPECT_LE(result.driver_calls[DriverCall::batch_instantiate], 12U) << name;
  }
}

TEST(Batching, CostsLongKernelsAndShortBurstsNextToNothing) {
  const std::vector<std::pair<std::string, formats::Overrides>> workloads{
      {"stencil", {{"grain", "100us"}, {"steps", "200"}}},
      {"md-step", {{"size", "100"}, {"steps", "100"}}},
      {"long-among-short", {}},
      {"four-submitters", {}},
      {"bursts", {{"kernels", "3"}}},
      {"bursts", {{"kernels", "17"}, {"width", "4"}}}};
  for (const auto& [name, params] : workloads) {
    const auto scenario = load_scenario(name, params);
    EXPECT_LT(100 * play_on({}, scenario).elapsed_ns,
              105 * play_on({.policy = "direct"}, scenario).elapsed_ns)
        << name;
  }
}

TEST(Batching, KeepsUnrelatedQueuesApart) {
  const PlayResult result = simulate(R"(
queues: {a: {in_order: true}, b: {in_order: true}}
threads:
  main:
    - repeat: 1000
      index: i
      do: [{kernel: k, queue: a, time: (i == 300) * 50 ms}, {kernel: k, queue: b, time: (i == 400) * 50 ms}])");
  EXPECT_LT(result.elapsed_ns, 55'000'000);
  EXPECT_GT(10 * result.counters[Work::batched], 8 * result.commands);
}

TEST(Batching, KeepsABoundedNumberOfPlans) {
  struct CountsPlans : DriverDouble {
    explicit CountsPlans(Driver& real) : DriverDouble(real, [](DriverCall /*call*/) { return true; }) {}
    void destroy_plan(BatchPlan plan) noexcept override {
      if (destroyed++ == 0) made_before_the_first_went = calls()[DriverCall::batch_instantiate];
      DriverDouble::destroy_plan(plan);
    }
    std::uint64_t destroyed = 0;
    std::uint64_t made_before_the_first_went = 0;
  };
  // A fill's size is part of its pattern.
  const auto scenario = scenario_of(R"(
queues: {s: {in_order: true}}
memory: {p: 4 KiB}
threads:
  main:
    - repeat: 100
      index: i
      do: [{repeat: 400, do: [{kernel: k, read_write: [p]}, {fill: p, bytes: 8 + i}]}, {wait: s}])");
  open({.monitor = false}).run([&](Runtime& outer) {
    CountsPlans driver(outer.world().driver);
    {
      Runtime runtime({outer.world().platform, driver}, load_policy("default").factory());
      EXPECT_EQ(play(scenario, runtime).wrong_data, "");
    }
    EXPECT_GE(driver.destroyed, 100U);
    EXPECT_EQ(driver.destroyed, driver.calls()[DriverCall::batch_instantiate]);
    EXPECT_LT(2 * driver.made_before_the_first_went, driver.destroyed);
  });
}

}  // namespace
}  // namespace dagwright::test
