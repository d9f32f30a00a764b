#include <chrono>

#include "command_line.hpp"

namespace dagwright::test {
namespace {

using testing::ContainsRegex;
using testing::Not;

class SyclProgram : public CommandLine {
 protected:
  Reply program(const std::string& name, const std::string& environment = "") const {
    return shell(fmt::format("{} timeout 60 '{}' {}", environment, SYCL_PROGRAMS_PATH, name));
  }
};

class Record : public CommandLine {
 protected:
  Reply record(const std::string& name, const std::string& options = "") const {
    return dagwright(fmt::format("record -o app.yaml {} -- '{}' {}", options, SYCL_PROGRAMS_PATH, name));
  }
  nlohmann::json first_finding(const std::string& options = "") const {
    return dagwright("check app.yaml --json " + options).json().at("findings").at(0);
  }
};

TEST_F(SyclProgram, ThatDeadlocksItselfPrintsTheCycleWithItsLines) {
  const Reply reply = program("self-deadlock");
  EXPECT_EQ(reply.code, 1);
  EXPECT_THAT(reply.error, HasSubstr("deadlock"));
  EXPECT_THAT(reply.error, ContainsRegex("programs.cpp:[0-9]+.*programs.cpp:[0-9]+.*programs.cpp:[0-9]+"));
}

TEST_F(SyclProgram, EndsAtAnAsynchronousErrorThatHasNoHandler) {
  const Reply reply = program("unhandled");
  EXPECT_NE(reply.code, 0);
  EXPECT_THAT(reply.error, HasSubstr("unhandled asynchronous error: no handler"));
}

TEST_F(SyclProgram, FinishesItsCommandsBeforeItExits) { EXPECT_EQ(program("no-wait").out, "the task ran\n"); }

TEST_F(SyclProgram, TakesItsDeviceAndPolicyFromTheEnvironment) {
  EXPECT_THAT(program("wants-gpu").error, HasSubstr("DAGWRIGHT_POSE_AS=gpu"));
  EXPECT_EQ(program("wants-gpu", "DAGWRIGHT_POSE_AS=gpu").out, "a GPU\n");
  EXPECT_THAT(program("race", "DAGWRIGHT_DEVICE=sim").error, HasSubstr("dagwright record"));
  EXPECT_THAT(program("race", "DAGWRIGHT_POLICY=dpcpp-2042").error, HasSubstr("dpcpp-2024"));
}

TEST_F(Record, TakesTheBlockedChainToItsHang) {
  ASSERT_EQ(dagwright(fmt::format("record -o app.yaml -- '{}'", BLOCKED_CHAIN_PATH)).code, 0);
  EXPECT_EQ(first_finding("--policy dpcpp-early-exit").at("kind"), "runtime-deadlock");
  EXPECT_EQ(dagwright("check app.yaml --json").json().at("verdict"), "proved");
}

TEST_F(Record, KeepsKernelNamesTimesAndHostGaps) {
  const Reply reply = record("loop");
  ASSERT_EQ(reply.code, 0) << reply.error;
  const std::string scenario = contents("app.yaml");
  EXPECT_THAT(scenario, HasSubstr("Slow"));
  EXPECT_THAT(scenario, HasSubstr("locks"));
  const nlohmann::json run = dagwright("run app.yaml --json").json();
  EXPECT_EQ(run.at("commands"), 30);
  // Ten kernels slept for 4 ms each, and the host for 6 ms after each.
  EXPECT_GE(run.at("elapsed_ns"), 90'000'000);
  EXPECT_EQ(dagwright("check app.yaml").code, 0);
}

TEST_F(Record, WorksOnAProgramThatDeadlocksItself) {
  for (const char* const name : {"self-deadlock", "task-waits-for-itself", "joins-while-holding"}) {
    EXPECT_EQ(record(name).code, 1);
    EXPECT_EQ(first_finding().at("kind"), "program-deadlock");
  }
}

TEST_F(Record, KeepsTheOrderOfAHostTasksOwnCallsAndOfAnAccessorThatItReleases) {
  ASSERT_EQ(record("subtly-ordered").code, 0);
  const Reply checked = dagwright("check app.yaml --program-only");
  EXPECT_EQ(checked.code, 0) << checked.out << checked.error;
}

TEST_F(Record, EndsAProgramThatHangsOnWhatItCannotSee) {
  const Reply reply = record("own-future");
  EXPECT_EQ(reply.code, 1);
  EXPECT_THAT(reply.error, HasSubstr("hang"));
  EXPECT_THAT(contents("app.yaml"), HasSubstr("host_task"));
  EXPECT_EQ(record("own-future", "--budget 500ms").code, 3);
}

TEST_F(Record, ShowsARaceBetweenMemoryOperations) {
  ASSERT_EQ(record("race").code, 0);
  EXPECT_EQ(first_finding().at("kind"), "program-race");
}

TEST_F(Record, PassesEventsBetweenThreads) {
  ASSERT_EQ(record("two-threads").code, 0);
  EXPECT_THAT(contents("app.yaml"), HasSubstr("receive"));
  EXPECT_EQ(dagwright("check app.yaml").code, 0);
}

TEST_F(Record, SeesThreadsStartAndBeJoined) {
  const Reply reply = record("fork-join");
  ASSERT_EQ(reply.code, 0);
  EXPECT_THAT(reply.out, Not(HasSubstr("begin at once")));
  EXPECT_EQ(dagwright("check app.yaml --json").json().at("verdict"), "proved");
}

TEST_F(Record, TakesNoOrderFromAThreadThatOnlyHappenedToEndFirst) {
  ASSERT_EQ(record("late-join").code, 0);
  EXPECT_EQ(first_finding().at("kind"), "program-race");
}

TEST_F(Record, FoldsThreadsThatComeAndGo) {
  const nlohmann::json summary = record("many-forks", "--json").json();
  EXPECT_EQ(summary.at("commands"), 4001);
  EXPECT_LT(summary.at("threads"), 10);
  EXPECT_THAT(contents("app.yaml"), HasSubstr("repeat:"));
  EXPECT_EQ(dagwright("run app.yaml --json").json().at("commands"), 4001);
}

TEST_F(Record, CountsTheTimeOfAJoinedThreadOnce) {
  const auto began = std::chrono::steady_clock::now();
  ASSERT_EQ(record("slow-threads").code, 0);
  const std::chrono::nanoseconds whole_command = std::chrono::steady_clock::now() - began;
  const nlohmann::json elapsed_ns = dagwright("run app.yaml --json").json().at("elapsed_ns");
  EXPECT_GE(elapsed_ns, 90'000'000);
  EXPECT_LE(elapsed_ns, whole_command.count());
}

TEST_F(Record, SaysWhenItCouldNotSeeThreadsStart) {
  const Reply reply =
      dagwright(fmt::format("record -o app.yaml -- env -u LD_PRELOAD '{}' fork-join", SYCL_PROGRAMS_PATH));
  EXPECT_THAT(reply.out, HasSubstr("begin at once"));
}

TEST_F(Record, WorksOnTheNativeApiOnADeviceAndInTheSimulator) {
  for (const char* const name : {"native-host", "native-sim"}) {
    ASSERT_EQ(record(name).code, 0);
    EXPECT_THAT(contents("app.yaml"), HasSubstr("scale"));
    const nlohmann::json run = dagwright("run app.yaml --json").json();
    EXPECT_EQ(run.at("commands"), 5);
    EXPECT_GE(run.at("elapsed_ns"), 4'900'000);
  }
}

TEST_F(Record, WritesNothingForAProgramThatDoesNotUseTheLibrary) {
  for (const char* const command : {"true", "./missing"}) {
    const Reply reply = dagwright(fmt::format("record -o app.yaml -- {}", command));
    EXPECT_EQ(reply.code, 2);
    EXPECT_THAT(reply.error, Not(testing::IsEmpty()));
    EXPECT_FALSE(std::filesystem::exists(folder.path() / "app.yaml"));
  }
}

}  // namespace
}  // namespace dagwright::test
