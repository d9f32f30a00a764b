#include <algorithm>
#include <map>

#include "dagwright/catalog.hpp"
#include "devices/on_each_device.hpp"
#include "support/random_scenario.hpp"

namespace dagwright::test {
namespace {

using scenarios::Scenario;

class Scenarios : public OnEachDevice {
 protected:
  /// One thread fixes the order of submission, and so does `halo`'s passing of events.
  static void expect_right_data(const Scenario& scenario,
                                const std::vector<std::string>& policies = {"default", "direct"}) {
    SCOPED_TRACE(scenario.file);
    const auto needs_pinned = [](const scenarios::Allocation& memory) {
      return memory.kind == MemoryKind::pinned && memory.used_on_device;
    };
    if (!reaches_pinned() && std::ranges::any_of(scenario.allocations, needs_pinned)) {
      EXPECT_EQ(studies::run_scenario(scenario, {{.device = GetParam()}}).outcome,
                studies::Outcome::device_error);
      return;
    }
    const auto simulated = play_on({.monitor = false}, scenario).checksum;
    for (const std::string& policy : policies) {
      const auto checksum = play_on({.device = GetParam(), .policy = policy}, scenario).checksum;
      ASSERT_TRUE(checksum);
      EXPECT_TRUE(checksum == simulated || (scenario.threads.size() > 1 && scenario.file != "halo.yaml"))
          << policy;
    }
  }
};

TEST_P(Scenarios, EveryWorkloadHasRightDataAndTheSimulatorsChecksum) {
  ASSERT_EQ(workload_names().size(), 11U);
  for (const std::string& name : workload_names()) expect_right_data(scenarios::load_scenario(name));
}

TEST_P(Scenarios, EveryPresetGivesEveryWorkloadTheSameChecksum) {
  // Some of the historical algorithms take cubic or exponential time, so the workloads are cut short.
  const formats::Overrides sizes{
      {"chain", "n"}, {"cholesky", "tiles"}, {"halo", "steps"}, {"md-step", "steps"}, {"stencil", "steps"}};
  for (const std::string& name : workload_names()) {
    const std::string size = sizes.contains(name) ? sizes.at(name) : "n";
    expect_right_data(scenarios::load_scenario(name, {{size, size == "n" ? "100" : "5"}}), policy_names());
  }
}

TEST_P(Scenarios, ACopyFromPageableMemorySeesAnEarlierCopyIntoIt) {
  expect_right_data(scenario_of(R"(
queues: {one: {in_order: true}, other: {in_order: true}}
memory: {p: 64, r: 64, h: {size: 64, place: pageable}}
threads:
  main:
    - {kernel: slow, write: [p], time: 5 ms}
    - {copy: p, to: h, event: down}
    - {copy: h, to: r, queue: other, after: [down]})"),
                    {"default", "direct", "dpcpp-2024", "acpp-2024"});
}

TEST_P(Scenarios, EverySoundCaseHasRightData) {
  ASSERT_EQ(sound_case_names().size(), 23U);
  for (const std::string& name : sound_case_names()) expect_right_data(scenarios::load_scenario(name));
}

TEST_P(Scenarios, EveryStepAndKeyOfFormatOneStillWorks) {
  expect_right_data(scenarios::load_scenario(source_dir() / "tests/devices/every-step.format-1.yaml"));
}

TEST_P(Scenarios, RandomOnesMatchTheirReplay) {
  std::map<bool, Machine> machines;
  for (const bool shared : {false, true})
    machines.emplace(shared, open({.device = GetParam(), .devices = 2, .shared_context = shared}));
  for_random_scenarios({.count = 40, .pinned_memory = reaches_pinned()}, [&](const std::string& text) {
    const Scenario scenario = scenario_of(text);
    return play_on(machines.at(scenario.shared_context), scenario).wrong_data.empty();
  });
}

INSTANTIATE_TEST_SUITE_P(, Scenarios, executing_devices(), device_name);

}  // namespace
}  // namespace dagwright::test
