#include <sys/resource.h>

#include "cli/command_line.hpp"

namespace dagwright::test {
namespace {

TEST_F(CommandLine, SummarisesAShippedScenario) {
  const Reply reply = dagwright("run md-step --set steps=10");
  EXPECT_EQ(reply.code, 0);
  for (const char* const part :
       {"completed", "measured", "180 commands", "submitting", ", 8 fill", "right, checksum"}) {
    EXPECT_THAT(reply.out, HasSubstr(part));
  }
}

TEST_F(CommandLine, SetsParamsOptionsAndCosts) {
  const auto result =
      dagwright("run --set n=100 --set policy.batching=off chain.yaml --set 'model.launch=1 ms' --json")
          .json();
  EXPECT_EQ(result["outcome"], "completed");
  EXPECT_EQ(result["commands"], 100);
  EXPECT_EQ(result["driver_calls"]["launch"], 100);
  EXPECT_EQ(result["counters"]["bypassed"], 100);
  EXPECT_NEAR(result["submit_ns"].get<double>(), 100e6, 1e6);
}

TEST_F(CommandLine, ReportsTheMedianOfSeveralRunsOnRealThreads) {
  const auto result = dagwright("run chain --set n=50 --on host --runs 3 --json").json();
  EXPECT_EQ(result["runs"], 3);
  EXPECT_EQ(result["checksum"], dagwright("run chain --set n=50 --json").json()["checksum"]);
  EXPECT_TRUE(dagwright("run chain --on null --json").json()["checksum"].is_null());
}

TEST_F(CommandLine, GivesOneForAHangOrWrongData) {
  const Reply hang = dagwright("run accessor-taken-twice");
  EXPECT_EQ(hang.code, 1);
  EXPECT_THAT(hang.out, HasSubstr("is held by thread main"));
  folder.write("race.yaml",
               "memory: {p: 8}\nthreads: {main: [{kernel: k, time: 1 ms, write: p}, {kernel: k, write: p}]}");
  const Reply race = dagwright("run race.yaml --json");
  EXPECT_EQ(race.code, 1);
  EXPECT_EQ(race.json()["outcome"], "wrong-data");
}

TEST_F(CommandLine, GivesTwoAndTheCauseForBadInput) {
  folder.write("bad.yaml", "threads:\n  main:\n    - {work: 5 sec}\n");
  const std::map<std::string, std::string> causes{
      {"run bad.yaml", "bad.yaml:3:14: in '5 sec': unknown unit 'sec'"},
      {"run missing.yaml", "no scenario file missing.yaml"},
      {"run chian", "did you mean 'chain'?"},
      {"run chain --set steps=1", "unknown param 'steps'"},
      {"run chain --set n", "KEY=VALUE"},
      {"run chain --set policy.lane=1", "did you mean 'lanes'?"},
      {"run chain --policy fast", "unknown policy 'fast'"},
      {"run chain --model a100", "unknown model 'a100'"},
      {"run chain --on gpu", "unknown device 'gpu'"},
      {"run chain --runs 0", "--runs"},
      {"run chain --budget 5", "a time needs a unit"},
      {"run chain --fast", "--fast"},
      {"rnu chain", "did you mean 'run'?"},
      {"list polices", "did you mean 'policies'?"},
      {"", "a command is needed"}};
  for (const auto& [arguments, cause] : causes) {
    const Reply reply = dagwright(arguments);
    EXPECT_EQ(reply.code, 2) << arguments;
    EXPECT_THAT(reply.error, HasSubstr(cause));
    EXPECT_EQ(reply.out, "");
  }
}

TEST_F(CommandLine, GivesThreeWhenTheBudgetEndsAHangOnRealThreads) {
  const Reply reply = dagwright("run accessor-taken-twice --on host --budget 100ms --json");
  EXPECT_EQ(reply.code, 3);
  EXPECT_EQ(reply.json()["outcome"], "out-of-budget");
}

TEST_F(CommandLine, GivesFourAndWhatToInstallForAMissingDevice) {
  const std::string hidden = "CUDA_VISIBLE_DEVICES= OCL_ICD_VENDORS=.";
  for (const auto& [device, advice] :
       {std::pair("cuda", "nvidia-driver"), {"opencl", "pocl-opencl-icd"}, {"host:1", "list devices"}}) {
    const Reply reply = dagwright(fmt::format("run chain --on {}", device), hidden);
    EXPECT_EQ(reply.code, 4) << device;
    EXPECT_THAT(reply.error, HasSubstr(advice));
  }
}

TEST_F(CommandLine, ChecksFilesAndExitsWithTheWorstVerdict) {
  const Reply proved = dagwright("check blocked-chain --json");
  EXPECT_EQ(proved.code, 0);
  EXPECT_EQ(proved.json()["runtime"], "proved");
  EXPECT_EQ(dagwright("check blocked-chain --max-states 20").code, 3);
  const Reply faulty = dagwright("check blocked-chain accessors-in-opposite-order");
  EXPECT_EQ(faulty.code, 1);
  EXPECT_THAT(faulty.out, HasSubstr("program-deadlock: These wait for one another in a cycle"));
  EXPECT_THAT(dagwright("check chain --allow program-rase").error, HasSubstr("did you mean 'program-race'?"));
}

TEST_F(CommandLine, ReplaysAndDrawsTheHangThatCheckFound) {
  folder.write("hang.yaml", R"(buffers: {a: 8, b: 8}
threads:
  'le"ft\': [{acquire: a}, {acquire: b}, {release: b}, {release: a}]
  right: [{acquire: b}, {acquire: a}, {release: a}, {release: b}])");
  const auto finding = dagwright("check hang.yaml --json --dot hang.dot").json()["findings"][0];
  EXPECT_EQ(finding["shortest"], true);
  EXPECT_THAT(contents("hang.dot"), HasSubstr(R"([label="thread le\"ft\\"])"));

  const Reply replayed = dagwright("run hang.yaml --json --replay " + finding["replay"].get<std::string>());
  EXPECT_EQ(replayed.code, 1);
  EXPECT_EQ(replayed.json()["outcome"], "deadlock");
  EXPECT_EQ(replayed.json()["explanation"], finding["explanation"]);
  for (const char* const token : {"nonsense", "s1-a", "s2-9"}) {
    const Reply refused = dagwright(std::string("run hang.yaml --replay ") + token);
    EXPECT_EQ(refused.code, 2);
    EXPECT_THAT(refused.error, HasSubstr("not a replay token"));
  }
}

TEST_F(CommandLine, BlamesTheTokenAndNotTheRuntimeForAChoiceThatDoesNotFit) {
  folder.write("sound.yaml", R"(buffers: {a: 8}
threads:
  main: [{host_task: t, write: a}, {kernel: k, read_write: a, event: e}, {wait: e}]
  other: [{kernel: k, read: a}, {acquire: a}, {release: a}])");
  // Some of these go wrong at a choice in the middle of a wait.
  for (std::string token = "s2-"; token.size() < 40; token += 'b')
    EXPECT_EQ(dagwright("run sound.yaml --replay " + token + "z").code, 2) << token;
}

TEST_F(CommandLine, HoldsAnswersToATable) {
  const auto code_with = [&](const std::string& row) {
    folder.write("answers.tsv",
                 "\ufeffcase\tpolicy\tverdict\tmust_find\tmust_not_find\r\n" + row + "\r\n\r\n");
    return dagwright("check accessor-taken-twice --expect answers.tsv").code;
  };
  EXPECT_EQ(code_with("accessor-taken-twice\tdefault\tfaulty\tprogram-deadlock\tstranded, misordered"), 0);
  EXPECT_EQ(code_with("accessor-taken-twice\tdefault\tproved\t-\t-"), 1);
  EXPECT_EQ(code_with("accessor-taken-twice\tdefault\t*\tprogram-race\t-"), 1);
  EXPECT_EQ(code_with("accessor-taken-twice\tdefault\t*\t-\tprogram-deadlock"), 1);
  EXPECT_EQ(code_with("another\tdefault\t*\t-\t-"), 2);
}

TEST_F(CommandLine, ListsWhatShips) {
  EXPECT_THAT(dagwright("list devices").out, HasSubstr("CPU threads"));
  EXPECT_THAT(dagwright("list scenarios").out, HasSubstr("blocked-chain"));
  EXPECT_THAT(dagwright("list models h100-cuda").out, HasSubstr("event_query_pending"));
  const auto batching = dagwright("list policies direct --json").json()[1];
  EXPECT_EQ(batching["value"], "off");
  EXPECT_EQ(batching["legal"], "auto, off");
}

TEST_F(CommandLine, ImportsATraceAndKeepsTheOldFileIfItCannot) {
  folder.write("trace.json", R"([{"ph": "X", "cat": "kernel", "name": "k", "ts": 5, "dur": 2.5}])");
  EXPECT_EQ(dagwright("import trace.json -o made.yaml --model-out costs.yaml --json").json()["kernels"], 1);
  EXPECT_EQ(dagwright("run made.yaml --model costs.yaml --json").json()["device_span_ns"], 2500);

  const std::string made = contents("made.yaml");
  folder.write("cut.json", R"([{"ph": "X")");
  EXPECT_EQ(dagwright("import cut.json -o made.yaml").code, 2);
  EXPECT_EQ(contents("made.yaml"), made);
  EXPECT_EQ(dagwright("import trace.json -o ./trace.json").code, 2);
  EXPECT_THAT(dagwright("import trace.json -o nowhere/made.yaml").error, HasSubstr("cannot be written"));
}

TEST_F(CommandLine, SimulatesTenMillionCommandsInUnderAHundredMegabytes) {
  EXPECT_EQ(dagwright("run chain --set n=10000000 --json").json()["commands"], 10'000'000);
  rusage children{};
  getrusage(RUSAGE_CHILDREN, &children);
  EXPECT_LT(children.ru_maxrss, 100'000);
}

}  // namespace
}  // namespace dagwright::test
