#include <gmock/gmock.h>

#include "dagwright/rules/program_check.hpp"
#include "dagwright/scenarios/unroll.hpp"
#include "dagwright/studies/expectations.hpp"
#include "support/random_scenario.hpp"
#include "support/scenarios.hpp"

namespace dagwright::test {
namespace {

using formats::Overrides;
using scenarios::load_scenario;
using scenarios::PlayResult;
using studies::FindingKind;
using testing::HasSubstr;

PlayResult simulate(const scenarios::Scenario& scenario, const std::string& policy,
                    const Overrides& options = {}) {
  return play_on({.policy = policy, .policy_options = options}, scenario);
}

studies::CheckResult check(const scenarios::Scenario& scenario, const std::string& policy,
                           const Overrides& options = {}) {
  studies::CheckRequest request;
  request.machine.policy = policy;
  request.machine.policy_options = options;
  return studies::check_scenario(scenario, request);
}

TEST(UpstreamSchedulers, GiveEachCaseItsExpectedAnswer) {
  const studies::Expectations table(source_dir() / "scenarios/cases/expected.tsv");
  int rows = 0;
  for (const ExpectedRow& row : expected_rows()) {
    if (row.policy == "default") continue;
    EXPECT_EQ(table.surprise(row.name, row.policy, check(load_scenario(row.name), row.policy)), "")
        << row.name << " " << row.policy;
    ++rows;
  }
  EXPECT_EQ(rows, 18);
}

TEST(Acpp, RunsRandomScenariosWithRightData) {
  const std::vector<Overrides> settings{
      {{"flush_after", "0"}},
      {{"flush_after", "0"}, {"event_queries", "everywhere"}, {"lanes", "3"}},
      {{"flush_after", "0"}, {"event_queries", "once"}, {"host_threads", "1"}},
      {{"flush_after", "0"}, {"instant", "on"}, {"events", "coarse"}},
      {{"flush_after", "7"}, {"placement", "round-robin"}},
      {}};
  for (const Overrides& options : settings) {
    // A poll does not flush.
    const bool may_poll = options.contains("flush_after") && options.at("flush_after") == "0";
    for_random_scenarios({.count = 40, .polls = may_poll}, [&](const std::string& text) {
      return simulate(scenario_of(text), "acpp-2024", options).wrong_data.empty();
    });
  }
}

TEST(Dpcpp, MayHangOnRandomScenariosButNeverMisordersWithoutWaitingShortcuts) {
  for (const char* const release : {"early-exit", "through-blocked", "host-deps", "blocked-users"}) {
    int completed = 0;
    for_random_scenarios({.count = 100, .max_steps = 12}, [&](const std::string& text) {
      const scenarios::Scenario scenario = scenario_of(text);
      OpenOptions options{.policy = "dpcpp-2024", .devices = 2, .shared_context = scenario.shared_context};
      options.policy_options = {{"release", release}, {"leaf_limit", "2"}};
      std::string wrong_data;
      const RunReport report =
          open(options).run([&](Runtime& runtime) { wrong_data = play(scenario, runtime).wrong_data; });
      completed += report.ending == RunReport::Ending::completed ? 1 : 0;
      return report.ending != RunReport::Ending::misordered && wrong_data.empty();
    });
    EXPECT_GT(completed, 50) << release;
  }
}

TEST(Dpcpp, WalksAChainOfHostTasksInExponentialTimeOnlyIfItTriesEveryEdge) {
  const auto growth = [](const char* policy) {
    const auto visits = [&](const char* tasks) {
      return static_cast<double>(
          simulate(load_scenario("host-task-chain", {{"tasks", tasks}}), policy).counters[Work::walk_visit]);
    };
    return visits("6") / visits("5");
  };
  EXPECT_GT(growth("dpcpp-walk-all"), 8);
  for (const char* const policy :
       {"dpcpp-early-exit", "dpcpp-through-blocked", "dpcpp-host-deps", "dpcpp-2024"})
    EXPECT_LT(growth(policy), 2) << policy;
}

TEST(Dpcpp, MakesAReaderPastTheLeafLimitFollowTheOldest) {
  const auto scenario = scenario_of(R"(buffers: {a: 8}
threads: {main: [{host_task: first, read: a, do: [{await: go}]}, {host_task: second, read: a, do: [{set: go}]}]})");
  const auto ending = [&](const char* limit) {
    OpenOptions options{.policy = "dpcpp-2024"};
    options.policy_options = {{"leaf_limit", limit}, {"host_threads", "2"}};
    return studies::run_scenario(scenario, {options}).outcome;
  };
  EXPECT_EQ(ending("2"), studies::Outcome::completed);
  EXPECT_EQ(ending("1"), studies::Outcome::deadlock);
}

TEST(Dpcpp, NeedsAGraphLockThatPrefersReaders) {
  const auto scenario = scenario_of(R"(buffers: {a: 8, b: 8}
threads:
  waiter: [{host_task: h, write: a}, {kernel: k, read: a, event: e}, {wait: e}]
  submitter: [{kernel: other, write: b}])");
  const auto hangs = [&](const char* preference) {
    const studies::CheckResult result = check(scenario, "dpcpp-2024", {{"lock_preference", preference}});
    return !result.findings.empty() && result.findings.front().kind == FindingKind::runtime_deadlock;
  };
  EXPECT_FALSE(hangs("readers"));
  EXPECT_TRUE(hangs("writers"));
}

TEST(Dpcpp, DrawsItsEmptyCommandsLeavesAndBlockedUsers) {
  EXPECT_THAT(to_dot(check(load_scenario("blocked-chain"), "dpcpp-early-exit").findings.at(0).graph),
              testing::AllOf(HasSubstr("empty command, blocked"), HasSubstr("write leaf"),
                             HasSubstr("graph lock, shared by 1")));
  EXPECT_THAT(to_dot(check(load_scenario("interpreter-lock"), "dpcpp-2024").findings.at(0).graph),
              HasSubstr("blocked user"));
}

TEST(Dpcpp, BypassesAShortcutOnlyWhenThatIsSafe) {
  const auto scenario = load_scenario("shortcuts", {{"rounds", "4"}});
  const auto with = [&](const char* shortcuts) {
    return simulate(scenario, "dpcpp-2024", {{"shortcuts", shortcuts}});
  };
  EXPECT_EQ(with("waiting").counters[Work::bypass], 40U);
  EXPECT_EQ(with("when-safe").counters[Work::bypass], 20U);
  EXPECT_EQ(with("never").counters[Work::bypass], 0U);
  EXPECT_GT(with("waiting").host.submit_ns, 800'000);
  EXPECT_LT(with("when-safe").host.submit_ns, 400'000);
}

TEST(Acpp, QueriesEventsLessWithEachGeneration) {
  const auto queries = [](const char* policy) {
    return simulate(load_scenario("chain", {{"n", "500"}}), policy).driver_calls[DriverCall::event_query];
  };
  EXPECT_GT(queries("acpp-query-everywhere"), queries("acpp-query-once"));
  EXPECT_GT(queries("acpp-query-once"), 0U);
  EXPECT_EQ(queries("acpp-2024"), 0U);
}

TEST(Acpp, FlushesOnceMoreNodesThanTheThresholdHavePiledUp) {
  // The kernel and its access are two nodes.
  const auto scenario = load_scenario("poll-without-flush");
  EXPECT_EQ(check(scenario, "acpp-2024", {{"flush_after", "1"}}).verdict, check::Verdict::proved);
  EXPECT_EQ(check(scenario, "acpp-2024", {{"flush_after", "2"}}).findings.at(0).kind,
            FindingKind::not_portable);
}

TEST(Acpp, LaunchesInstantlyAndRecordsNoEventsOnlyWhenAsked) {
  const auto scenario = load_scenario("irregular", {{"n", "50"}});
  const PlayResult usual = simulate(scenario, "acpp-2024");
  EXPECT_EQ(usual.counters[Work::bypass], 0U);
  EXPECT_EQ(usual.driver_calls[DriverCall::event_record], 50U);
  const PlayResult lean = simulate(scenario, "acpp-instant", {{"events", "coarse"}});
  EXPECT_EQ(lean.counters[Work::bypass], 50U);
  EXPECT_EQ(lean.driver_calls[DriverCall::event_record], 0U);
}

TEST(Acpp, IsNotBlamedForAPollThatFollowsAFlush) {
  const auto scenario = scenario_of("threads: {main: [{kernel: k, event: e}, {flush: q}, {poll: e}]}");
  EXPECT_EQ(check(scenario, "acpp-2024").verdict, check::Verdict::proved);
  EXPECT_FALSE(explore_program(*unroll(scenario), {}, {}).deadlock);
}

}  // namespace
}  // namespace dagwright::test
