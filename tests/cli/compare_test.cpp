#include "cli/command_line.hpp"
#include "dagwright/studies/statistics.hpp"

namespace dagwright::test {
namespace {

class Compare : public CommandLine {};

TEST_F(Compare, RanksEachCombinationAndShowsTheCountersThatDiffer) {
  const Reply table = dagwright("compare chain --set n=300 --vary 'policy=acpp-query-*, direct'");
  EXPECT_EQ(table.code, 0);
  EXPECT_THAT(
      table.out,
      testing::ContainsRegex(
          "event_query.*\n +1 +direct +.* 1.000 .*\n +2 +acpp-query-once.*\n +3 +acpp-query-everywhere"));

  const auto rows =
      dagwright("compare chain round-trip --vary n=10,20 --vary policy=default,direct --json").json_lines();
  ASSERT_EQ(rows.size(), 8U);
  for (const auto& row : rows) {
    const std::string same =
        fmt::format("run {} --json --set n={} --policy {}", row["file"].get<std::string>(),
                    row["variant"]["n"].get<std::string>(), row["variant"]["policy"].get<std::string>());
    EXPECT_EQ(row["elapsed_ns"], dagwright(same).json()["elapsed_ns"]);
    EXPECT_LE(row["rank"], 2);
  }
}

TEST_F(Compare, MakesARowOfAHangAndOfARunOutOfBudget) {
  for (const std::string device : {"sim", "host"}) {
    const Reply reply = dagwright(
        "compare blocked-chain --set first=50ms --vary policy=dpcpp-early-exit,default --runs 2 --budget 1s "
        "--json --on " +
        device);
    EXPECT_EQ(reply.code, device == "sim" ? 1 : 3);
    EXPECT_EQ(reply.json_lines().at(0)["outcome"], "completed");
    EXPECT_EQ(reply.json_lines().at(1)["outcome"], device == "sim" ? "deadlock" : "out-of-budget");
  }
  const Reply slow = dagwright("compare chain --vary n=10,1000000000 --budget 200ms");
  EXPECT_EQ(slow.code, 3);
  EXPECT_THAT(slow.out, HasSubstr("out-of-budget"));
}

TEST_F(Compare, GivesIntervalsOnADeviceAndClaimsNothingFromTooFewRounds) {
  const auto rows = dagwright("compare chain --vary n=100,200 --on null --runs 3 --json").json_lines();
  EXPECT_EQ(rows.at(1)["runs"], 3);
  EXPECT_LE(rows.at(1)["ratio_interval"][0], rows.at(1)["ratio"]);
  EXPECT_EQ(rows.at(1)["within_noise"], true);
  EXPECT_EQ(dagwright("compare chain --on host:9").code, 4);
}

TEST(Estimate, SpansTheOrderStatisticsOfTheSignTest) {
  const studies::Estimate eleven = studies::estimate({11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1});
  EXPECT_EQ(std::tuple(eleven.low, eleven.median, eleven.high), std::tuple(2, 6, 10));
  const studies::Estimate one = studies::estimate({4});
  EXPECT_EQ(std::tuple(one.low, one.median, one.high), std::tuple(4, 4, 4));
}

TEST_F(Compare, GatesOnASavedBaseline) {
  const std::string study = "compare chain blocked-chain --vary policy=direct,dpcpp-early-exit ";
  folder.write("saved.json", dagwright(study + "--json").out);
  EXPECT_EQ(dagwright(study + "--baseline saved.json").code, 0);
  const Reply slower = dagwright(study + "--baseline saved.json --set model.launch=3.4us");
  EXPECT_EQ(slower.code, 1);
  EXPECT_THAT(slower.error, HasSubstr("slower, past the limit of 3%"));
  EXPECT_EQ(dagwright(study + "--baseline saved.json --set model.launch=3.4us --fail-if-slower 12.5%").code,
            0);
  EXPECT_THAT(dagwright("compare round-trip --baseline saved.json").error, HasSubstr("gates nothing"));
}

TEST_F(Compare, WritesACsvInWhichTextStaysText) {
  folder.write("=a,\"b.yaml", "threads: {main: [{kernel: k}]}");
  EXPECT_EQ(dagwright("compare '=a,\"b.yaml' --vary policy.lanes=1,2 --csv rows.csv").code, 0);
  EXPECT_THAT(contents("rows.csv"), testing::AllOf(testing::StartsWith("file,policy.lanes,outcome,"),
                                                   HasSubstr("\n\"'=a,\"\"b.yaml\",2,completed,")));
}

TEST_F(Compare, NamesTheCauseOfBadInput) {
  folder.write("bad.json", "\n{\"file\": 3}\n");
  const std::vector<std::pair<const char*, const char*>> cases{
      {"--vary n", "KEY=A,B"},
      {"--vary n=1,,2", "empty item"},
      {"--vary n=1 --vary n=2", "twice"},
      {"--vary m=1", "--vary m: unknown param"},
      {"--vary n=1,1/0", "--vary n: division by zero"},
      {"--vary policy=direct --set n=1/0", "--set n: division by zero"},
      {"--vary 'policy=x*'", "no shipped policy matches"},
      {"--vary policy.release=walk-all", "for scheduler native"},
      {"--shard 3/2", "--shard"},
      {"--fail-if-slower 3%", "needs --baseline"},
      {"--baseline bad.json --fail-if-slower 0.03", "percentage"},
      {"--baseline bad.json", "bad.json:2"},
      {"--csv missing/rows.csv", "folder does not exist"}};
  for (const auto& [options, cause] : cases) {
    const Reply reply = dagwright(std::string("compare chain ") + options);
    EXPECT_EQ(reply.code, 2) << options;
    EXPECT_THAT(reply.error, HasSubstr(cause));
  }
}

}  // namespace
}  // namespace dagwright::test
