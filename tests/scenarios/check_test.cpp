#include "dagwright/studies/check.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <rapidcheck.h>

#include <regex>

#include "dagwright/scenarios/unroll.hpp"
#include "support/property.hpp"
#include "support/scenarios.hpp"

namespace dagwright::test {
namespace {

using check::Verdict;
using studies::CheckResult;
using studies::FindingKind;
using testing::HasSubstr;

CheckResult check_program(const scenarios::Scenario& scenario) {
  return studies::check_scenario(scenario, {.program_only = true});
}

std::string kinds_of(const CheckResult& result) {
  std::string kinds;
  for (const auto& finding : result.findings) kinds += name_of(finding.kind);
  return kinds.empty() ? "-" : kinds;
}

TEST(ProgramCheck, GivesEachCaseItsExpectedVerdictAndFinding) {
  int rows = 0;
  for (const ExpectedRow& row : default_rows()) {
    const CheckResult result = check_program(scenarios::load_scenario(row.name));
    EXPECT_EQ(studies::name_of(result.verdict), row.verdict) << row.name;
    EXPECT_EQ(kinds_of(result), row.must_find) << row.name;
    ++rows;
  }
  EXPECT_EQ(rows, 28);
}

TEST(ProgramCheck, ProvesEveryWorkloadFromItsGraph) {
  for (const std::string& name : workload_names()) {
    const CheckResult result = check_program(scenarios::load_scenario(name));
    EXPECT_EQ(result.verdict, Verdict::proved) << name;
    EXPECT_EQ(result.method, "graph analysis") << name;
  }
}

TEST(ProgramCheck, FindsTheRaceWhenAnAfterIsTakenOut) {
  const std::regex after(R"(, after: \[\w+\])");
  std::vector<std::string> kinds;
  for (const char* const name : {"md-step", "halo"}) {
    const std::string text = formats::find_shipped(name, scenarios::shipped_scenarios())->text;
    for (std::sregex_iterator match(text.begin(), text.end(), after); match != std::sregex_iterator();
         ++match) {
      kinds.push_back(
          kinds_of(check_program(scenario_of(std::string(text).erase(match->position(), match->length())))));
    }
  }
  EXPECT_THAT(kinds, testing::AllOf(testing::SizeIs(8), testing::Each("program-race")));
}

TEST(ProgramCheck, NamesBothSidesOfARace) {
  EXPECT_EQ(
      check_program(scenario_of("memory: {p: 8}\nthreads:\n  main:\n  - {kernel: k, read: p}\n  - {free: p}"))
          .findings.at(0)
          .explanation,
      "kernel k (test.yaml:4) and free p (test.yaml:5) conflict on p, and nothing makes the one wait for the "
      "other\n");
}

TEST(ProgramCheck, LetsALockKeepHostWorkApart) {
  const auto verdict = [](const char* second_lock) {
    return check_program(scenario_of(fmt::format(R"(memory: {{h: {{size: 8, place: pinned}}}}
threads:
  one: [{{lock: m}}, {{work: 0, write: h}}, {{unlock: m}}]
  other: [{{lock: {0}}}, {{work: 0, write: h}}, {{unlock: {0}}}])",
                                                 second_lock)))
        .verdict;
  };
  EXPECT_EQ(verdict("m"), Verdict::proved);
  EXPECT_EQ(verdict("another"), Verdict::faulty);
}

/// Tiny, and free to hang and race.
std::string draw_program() {
  const auto pick = [](const std::vector<std::string>& choices) {
    return *rc::gen::resize(rc::kNominalSize, rc::gen::elementOf(choices));
  };
  std::string text = R"(queues: {q: {count: 2}, s: {in_order: true, count: 2}}
buffers: {a: {size: 16, count: 2}, low: {within: a(0), size: 8}, high: {within: a(0), offset: 8, size: 8}}
memory: {p: {size: 16, place: pinned}, tail: {within: p, offset: 8, size: 8}}
threads:
)";
  for (int thread = std::stoi(pick({"0", "0", "1"})); thread >= 0; --thread) {
    const auto queue = [&] { return fmt::format("{}({})", pick({"q", "s"}), thread); };
    const auto buffer = [&] { return thread == 0 ? pick({"a(0)", "low", "high"}) : "a(1)"; };
    const auto access = [&](bool buffers) {
      return pick({"read", "write"}) + ": " +
             pick({"p", "tail", buffers ? buffer() : "p", buffers ? buffer() : "tail"});
    };
    const auto events = [&] { return pick({"", ", event: e", ", after: e", ", after: e, event: e"}); };
    const auto signal = [&] {
      return fmt::format("{{{}: {}}}", pick({"set", "set", "await"}), pick({"f", "g"}));
    };
    const auto step = [&] {
      return pick({fmt::format("{{kernel: k, queue: {}, {}{}}}", queue(), access(true), events()),
                   fmt::format("{{host_task: h, queue: {}, {}{}, do: [{}]}}", queue(), access(true), events(),
                               pick({"", signal(), "{work: 0, " + access(false) + "}"})),
                   fmt::format("{{fill: p, bytes: 8, queue: {}{}}}", queue(), events()),
                   fmt::format("{{barrier: {}{}}}", queue(), events()),
                   fmt::format("{{wait: {}}}", pick({"e", queue()})), "{work: 0, " + access(false) + "}",
                   signal(),
                   pick({fmt::format("{{send: e, via: c({})}}", thread),
                         fmt::format("{{receive: e, via: c({})}}", 1 - thread)})});
    };
    text += fmt::format("  t{}:\n  - {{barrier: q({}), event: e, when: 0}}\n", thread, thread);
    for (int steps = *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(1, 5)); steps > 0; --steps) {
      const std::string held = pick({"", "", "", buffer()});
      text += held.empty() ? "  - " + step() + "\n"
                           : fmt::format("  - {{acquire: {0}, mode: {1}}}\n  - {2}\n  - {{release: {0}}}\n",
                                         held, pick({"read", "write"}), step());
    }
    text += pick({"", "", "", "  - {free: p}\n", fmt::format("  - {{destroy: a({})}}\n", thread)});
  }
  return text;
}

TEST(ProgramCheck, GraphAnalysisAndExhaustiveSearchAgreeOnRandomPrograms) {
  std::map<std::pair<bool, bool>, int> outcomes;
  check_property(4000, [&] {
    const std::string text = *rc::gen::exec(draw_program);
    RC_LOG(text);
    const scenarios::Scenario scenario = scenario_of(text);
    const rules::Program program = *unroll(scenario);
    const std::optional<rules::ProgramVerdict> analysed = analyse_program(program, {});
    RC_PRE(analysed.has_value());
    const rules::ProgramVerdict explored = explore_program(program, {});
    RC_ASSERT(analysed->deadlock.has_value() == explored.deadlock.has_value());
    RC_ASSERT(analysed->race.has_value() == explored.race.has_value());
    ++outcomes[{explored.deadlock.has_value(), explored.race.has_value()}];
  });
  EXPECT_THAT(outcomes,
              testing::AllOf(testing::SizeIs(4), testing::Each(testing::Pair(testing::_, testing::Gt(100)))));
}

TEST(Check, BlamesAFixedPoolsHangOnWhatSyclDoesNotPromise) {
  const auto scenario = scenarios::load_scenario("host-tasks-meet");
  EXPECT_EQ(studies::check_scenario(scenario, {}).verdict, Verdict::proved);
  studies::CheckRequest request;
  request.machine.policy_options["host_threads"] = "1";
  const CheckResult result = studies::check_scenario(scenario, request);
  EXPECT_EQ(result.program, Verdict::proved);
  EXPECT_EQ(result.runtime, Verdict::faulty);
  EXPECT_EQ(result.findings.at(0).kind, FindingKind::not_portable);
}

TEST(Check, NamesAHostTaskThatHangsAfterItsThreadHasEnded) {
  const CheckResult result =
      check_program(scenario_of("threads: {main: [{host_task: h, do: [{await: f}]}]}"));
  EXPECT_THAT(result.findings.at(0).explanation, HasSubstr("host task h (test.yaml:1) waits for flag f"));
}

TEST(Check, LeavesTheRuntimeUndecidedOnAnAllowedRaceWithAFree) {
  studies::CheckRequest request;
  request.allowed.insert(FindingKind::program_race);
  const CheckResult result = studies::check_scenario(
      scenario_of("memory: {p: 8}\nthreads: {a: [{free: p}], b: [{kernel: k, write: p}]}"), request);
  EXPECT_EQ(kinds_of(result), "program-race");
  EXPECT_EQ(result.verdict, Verdict::inconclusive);
}

TEST(Check, IsInconclusiveWhenItsBudgetEnds) {
  studies::CheckRequest request;
  request.machine.budget_ns = 200'000'000;
  const CheckResult result = studies::check_scenario(scenarios::load_scenario("chain"), request);
  EXPECT_EQ(result.verdict, Verdict::inconclusive);
  EXPECT_EQ(result.runtime, Verdict::inconclusive);
}

TEST(Check, ReportsAnAllowedFindingWithoutFailing) {
  studies::CheckRequest request;
  request.allowed.insert(FindingKind::program_race);
  const CheckResult result =
      studies::check_scenario(scenarios::load_scenario("host-reads-before-copy"), request);
  EXPECT_EQ(result.verdict, Verdict::proved);
  EXPECT_THAT(result.findings.at(0).explanation, HasSubstr("conflict on result"));
}

}  // namespace
}  // namespace dagwright::test
