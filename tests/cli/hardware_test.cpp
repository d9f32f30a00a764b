// calibrate, verify and hangs, on the devices that need no GPU.

#include <set>

#include "cli/command_line.hpp"
#include "dagwright/models/cost_model.hpp"

namespace dagwright::test {
namespace {

using testing::AllOf;

class Hardware : public CommandLine {};

TEST_F(Hardware, CalibratingTheSimulatorFindsItsModelAgain) {
  folder.write(
      "truth.yaml",
      "extends: h100-opencl\nlaunch: 11 us\nevent_record: 4 us\nqueue_depth: 700\nhardware_queues: 4\n"
      "free_synchronizes: false\nwake_sleeping: 70 us\n");
  // With time to spare, the fit is the same on every machine.
  const Reply reply = dagwright("calibrate --on sim --model truth.yaml -o found.yaml --budget 10000s --json");
  ASSERT_EQ(reply.code, 0) << reply.error;
  EXPECT_LT(reply.json()["median_residual"], 0.01);
  std::set<std::string> names;
  for (const nlohmann::json benchmarks = reply.json()["benchmarks"]; const auto& benchmark : benchmarks)
    EXPECT_TRUE(names.insert(benchmark["name"].get<std::string>()).second) << benchmark;
  const CostModel found = load_model(folder.path() / "found.yaml");
  EXPECT_FALSE(found.measured);
  EXPECT_THAT(found.source, HasSubstr("calibrate"));
  EXPECT_NEAR(static_cast<double>(found.launch_ns), 11'000, 400);
  EXPECT_NEAR(static_cast<double>(found.wake_sleeping_ns), 70'000, 2'000);
  EXPECT_EQ(std::tuple(found.queue_depth, found.hardware_queues, found.free_synchronizes, found.batches),
            std::tuple(700, 4, false, false));

  const auto times =
      dagwright("compare md-step --set steps=50 --policy acpp-2024 --vary model=truth.yaml,found.yaml --json")
          .json_lines();
  EXPECT_NEAR(times.at(0)["elapsed_ns"].get<double>() / times.at(1)["elapsed_ns"].get<double>(), 1, 0.05);
}

TEST_F(Hardware, CalibrateAndVerifyRefuseWhatMakesNoSense) {
  for (const auto& [arguments, code, cause] : std::vector<std::tuple<std::string, int, std::string>>{
           {"calibrate --on null -o m.yaml", 2, "null runs nothing"},
           {"calibrate --on host -o nowhere/m.yaml", 2, "its folder does not exist"},
           {"calibrate --on host:7 -o m.yaml", 4, "there is no device host:7"},
           {"verify chain --on sim", 2, "a real device"},
           {"verify chain --on host --tolerance 0.15", 2, "--tolerance takes a percentage"},
           {"verify chain --on host --vary model.launch=1us,2us", 2, "cannot vary model.launch"},
           {"verify chain --on host:7", 4, "there is no device host:7"}}) {
    const Reply reply = dagwright(arguments);
    EXPECT_EQ(reply.code, code) << arguments;
    EXPECT_THAT(reply.error, HasSubstr(cause));
  }
}

TEST_F(Hardware, VerifyHoldsEachPredictionToTheTolerance) {
  folder.write("slow.yaml", "threads: {main: [{kernel: k, time: 20 ms}, {host_task: h}]}");
  const Reply near = dagwright("verify slow.yaml --on host --runs 3 --tolerance 90%");
  EXPECT_EQ(near.code, 0) << near.error;
  EXPECT_THAT(near.out, AllOf(HasSubstr("allowed"), HasSubstr("host costs were rescaled by")));

  const Reply far =
      dagwright("verify slow.yaml --on host --runs 1 --no-rescale --set model.launch=20s --json");
  EXPECT_EQ(far.code, 1);
  EXPECT_THAT(far.error, HasSubstr("past the tolerance of 15%"));
  EXPECT_EQ(far.json()["host_scale"], 1);
  EXPECT_EQ(far.json()["model_basis"], "estimated");
  EXPECT_GT(far.json()["error"], 1);
}

TEST_F(Hardware, VerifyFailsIfPoliciesRankOtherwise) {
  folder.write("tasks.yaml",
               "buffers: {a: 8}\nthreads: {main: [{host_task: h, write: [a], do: [{await: go}]}, "
               "{repeat: 1000, do: [{host_task: h, write: [a]}]}, {set: go}]}");
  const Reply reply = dagwright(
      "verify tasks.yaml --on null --runs 3 --tolerance 100000000% --vary policy=default,dpcpp-2024 "
      "--set model.native.per_1000_submits=100s");
  EXPECT_EQ(reply.code, 1);
  EXPECT_THAT(reply.error, HasSubstr("policy=default is faster on the device than tasks.yaml, "
                                     "policy=dpcpp-2024, but not in the simulator"));
}

TEST_F(Hardware, ACycleEndsTheRunWithTheGraphThatCheckGives) {
  const Reply reply = dagwright("run accessor-held-while-waiting --on host --json");
  EXPECT_EQ(reply.code, 1);
  EXPECT_EQ(reply.json()["outcome"], "deadlock");
  EXPECT_EQ(reply.json()["explanation"],
            dagwright("run accessor-held-while-waiting --json").json()["explanation"]);

  folder.write(
      "lock.yaml",
      "threads: {main: [{lock: m}, {host_task: h, do: [{lock: m}, {unlock: m}]}, {wait: q}, {unlock: m}]}");
  const Reply compared = dagwright("compare lock.yaml --on host");
  EXPECT_EQ(compared.code, 1);
  EXPECT_THAT(compared.error, HasSubstr("waits for lock m (lock.yaml:1), held by thread main"));
}

TEST_F(Hardware, AStallIsToldOnceAndTheRunGoesOn) {
  folder.write("slow.yaml", "threads: {main: [{host_task: h, time: 1500 ms}, {wait: q}]}");
  const Reply reply = dagwright("run slow.yaml --on host --stall 200ms");
  EXPECT_EQ(reply.code, 0);
  EXPECT_THAT(reply.error, HasSubstr("thread main waits on queue q (slow.yaml:1) for host task h"));
  EXPECT_EQ(reply.error.find("the run goes on"), reply.error.rfind("the run goes on"));
}

TEST_F(Hardware, AnInterruptSaysWhoWaitsAndStops) {
  folder.write("stuck.yaml", "threads: {main: [{await: never}], other: [{work: 100 s}, {set: never}]}");
  const Reply reply =
      shell(fmt::format("timeout --foreground --preserve-status -s INT 2 env --default-signal=INT '{}' run "
                        "stuck.yaml --on host",
                        command_path()));
  EXPECT_EQ(reply.code, 130);
  EXPECT_THAT(reply.error, AllOf(HasSubstr("interrupted"), HasSubstr("thread main waits for flag never")));
}

}  // namespace
}  // namespace dagwright::test
