#include "cli/command_line.hpp"

namespace dagwright::test {
namespace {

class Hunt : public CommandLine {};

TEST_F(Hunt, RediscoversTheBlockedChainAndWritesAScenarioThatReplays) {
  const Reply reply = dagwright(
      "hunt --policy dpcpp-early-exit --find runtime-deadlock --steps host_task -o hang.yaml --json");
  EXPECT_EQ(reply.code, 1);
  EXPECT_THAT(contents("hang.yaml"), testing::EndsWith(R"(
    - {host_task: h1, queue: q, read_write: [a]}
    - {host_task: h2, queue: q, read_write: [a], event: e2}
    - {host_task: h3, queue: q, after: [e2]}
)"));
  const std::string token = reply.json()["findings"][0]["replay"];
  EXPECT_EQ(dagwright("run hang.yaml --policy dpcpp-early-exit --json --replay " + token).json()["outcome"],
            "deadlock");
  EXPECT_EQ(dagwright("check hang.yaml").code, 0);
}

TEST_F(Hunt, ProvesDefaultOnEveryProgramOfTwoSteps) {
  const Reply reply = dagwright(
      "hunt --commands 2 --find runtime-deadlock,misordered,blocking-submit,stranded -o none.yaml --json");
  EXPECT_EQ(reply.code, 0);
  EXPECT_EQ(reply.json()["proved"], 1178);
  // A thread that takes a buffer's second accessor while it holds the first, unless both only read.
  EXPECT_EQ(reply.json()["skipped"], 3);
  EXPECT_FALSE(exists(folder.path() / "none.yaml"));
}

TEST_F(Hunt, CountsProgramsModuloRenaming) {
  // Of 2 queues: 2 programs of one step, 2 * 2 * 2 of two with or without `after`, and 3 of one on each
  // thread.
  EXPECT_EQ(dagwright("hunt --commands 2 --steps barrier --json").json()["programs"], 2 + 8 + 3);
  // Of 2 modes: the second on either buffer with the first held or not, or one on each thread.
  EXPECT_EQ(dagwright("hunt --commands 2 --steps accessor --json").json()["programs"], 2 + 16 + 6);
}

TEST_F(Hunt, NeverProvesBySamplingOrPastItsBudget) {
  for (const char* const options : {"--sample --commands 5 --budget 500ms", "--commands 9 --budget 500ms"}) {
    const Reply reply = dagwright(std::string("hunt --json ") + options);
    EXPECT_EQ(reply.code, 3) << options;
    EXPECT_GT(reply.json()["programs"], 0);
  }
}

TEST_F(Hunt, NamesTheCauseOfBadInput) {
  const std::vector<std::pair<const char*, const char*>> cases{{"--steps kernal", "kernel"},
                                                               {"--find program-race", "own fault"},
                                                               {"--commands 0", "--commands"},
                                                               {"--shard /16", "--shard"},
                                                               {"--set n=3", "no param"}};
  for (const auto& [options, cause] : cases) {
    const Reply reply = dagwright(std::string("hunt ") + options);
    EXPECT_EQ(reply.code, 2) << options;
    EXPECT_THAT(reply.error, HasSubstr(cause));
  }
}

TEST_F(Hunt, AndCompareSplitTheirWorkBetweenTwoRanks) {
  if (shell("command -v mpirun").code != 0) GTEST_SKIP() << "mpirun is not installed (Debian: openmpi-bin)";
  const auto on_two_ranks = [&](const char* study) {
    const Reply launched = shell(fmt::format(
        R"(mpirun --allow-run-as-root --oversubscribe --mca plm_rsh_agent false -n 2 sh -c '"{}" {} --json --shard $OMPI_COMM_WORLD_RANK/2 >rank$OMPI_COMM_WORLD_RANK')",
        command_path(), study));
    EXPECT_EQ(launched.code, 0) << launched.error;
    return shell("cat rank0 rank1").json_lines();
  };
  const auto shards = on_two_ranks("hunt --commands 2 --steps barrier");
  EXPECT_EQ(shards.at(0)["programs"], 7);
  EXPECT_EQ(shards.at(1)["programs"], 6);
  std::multiset<int> sizes;
  for (const auto& row : on_two_ranks("compare chain --vary n=1,2,3"))
    sizes.insert(row["commands"].get<int>());
  EXPECT_THAT(sizes, testing::ElementsAre(1, 2, 3));
}

}  // namespace
}  // namespace dagwright::test
