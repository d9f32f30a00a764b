#include "dagwright/studies/check.hpp"

#include <algorithm>
#include <array>
#include <chrono>

#include "dagwright/catalog.hpp"
#include "dagwright/scenarios/player.hpp"
#include "dagwright/scenarios/unroll.hpp"

namespace dagwright::studies {
namespace {

using check::Verdict;
using Clock = std::chrono::steady_clock;
using rules::Program;

constexpr Nanoseconds default_budget_ns = 60'000'000'000;

class ScenarioCheck {
 public:
  ScenarioCheck(const scenarios::Scenario& scenario, const CheckRequest& request)
      : scenario_(scenario),
        request_(request),
        policy_(load_policy(request.machine.policy, request.machine.policy_options)),
        model_(load_model(request.machine.model, request.machine.model_costs)),
        limits_{
            request.max_states,
            Clock::now() + std::chrono::nanoseconds(request.machine.budget_ns.value_or(default_budget_ns))} {}

  CheckResult run() {
    const std::optional<Program> program = unroll(scenario_, limits_);
    if (!request_.program_only) result_.runtime = Verdict::inconclusive;
    if (!program) {
      result_.method = "none: the program is too long to unroll";
      return result_;
    }
    count_commands(*program);
    const rules::ProgramVerdict ideal = check_program(*program);
    // A hang of the runtime can be laid at its door only if the program is known to have none of its own. And
    // once a program has a race, which may be with a `free`, it need not even be playable.
    if (result_.runtime && ideal.exhaustive && !ideal.deadlock && result_.program != Verdict::faulty)
      check_runtime(*program);

    const std::array parts{result_.program, result_.runtime.value_or(Verdict::proved)};
    const auto any_is = [&](Verdict verdict) {
      return std::find(parts.begin(), parts.end(), verdict) != parts.end();
    };
    result_.verdict = any_is(Verdict::faulty)         ? Verdict::faulty
                      : any_is(Verdict::inconclusive) ? Verdict::inconclusive
                                                      : Verdict::proved;
    return result_;
  }

 private:
  void count_commands(const Program& program) {
    for (const Program::Op& op : program.ops) {
      if (op.is_command()) ++result_.commands;
      if ((op.kind == Program::Kind::kernel || op.kind == Program::Kind::host_task) && op.uses.count == 0)
        ++result_.commands_without_accesses;
    }
  }

  void report(Verdict& verdict, FindingKind kind, const std::string& explanation) {
    result_.findings.push_back({kind, explanation});
    if (!request_.allowed.contains(kind)) verdict = Verdict::faulty;
  }

  rules::ProgramVerdict check_program(const Program& program) {
    const std::optional<rules::ProgramVerdict> analysed = analyse_program(program, limits_);
    rules::ProgramVerdict ideal = analysed ? *analysed : explore_program(program, limits_);
    result_.method = analysed ? "graph analysis" : "search of the ideal runtime";
    result_.states = ideal.states;
    result_.program = ideal.exhaustive ? Verdict::proved : Verdict::inconclusive;
    if (ideal.deadlock) report(result_.program, FindingKind::program_deadlock, *ideal.deadlock);
    if (ideal.race) report(result_.program, FindingKind::program_race, *ideal.race);
    return ideal;
  }

  void check_runtime(const Program& program) {
    check::SearchOptions options{scenario_.devices, scenario_.shared_context, request_.max_states};
    options.deadline = limits_.deadline;
    options.progress = request_.progress;
    const SchedulerFactory scheduler = policy_.factory();
    const check::SearchResult search = check::search(model_, options, [&](const World& world) {
      Runtime runtime(world, scheduler);
      play(scenario_, runtime, {.check_data = false});
    });
    result_.method += ", then stateful search of the runtime";
    result_.executions = search.executions;
    result_.states += search.states;
    // The search stops at its first finding, so allowing that one proves nothing about the rest.
    result_.runtime = search.finding ? Verdict::inconclusive : search.verdict;
    if (search.finding)
      report(*result_.runtime, kind_of(*search.finding, program), search.finding->explanation);
  }

  FindingKind kind_of(const check::Finding& finding, const Program& program) const {
    if (finding.kind == check::Finding::Kind::misordered) return FindingKind::misordered;
    const bool promises_threads = policy_.options.at("host_threads") == "elastic";
    const bool needs_two_host_tasks =
        !promises_threads && explore_program(program, limits_, rules::HostThreads::one).deadlock;
    return needs_two_host_tasks ? FindingKind::not_portable : FindingKind::runtime_deadlock;
  }

  const scenarios::Scenario& scenario_;
  const CheckRequest& request_;
  Policy policy_;
  CostModel model_;
  rules::Limits limits_;
  CheckResult result_;
};

}  // namespace

std::vector<std::string> finding_kind_names() {
  return {"program-deadlock", "program-race", "not-portable", "runtime-deadlock", "misordered"};
}

std::string_view name_of(Verdict verdict) {
  constexpr std::array<std::string_view, 3> names{"proved", "faulty", "inconclusive"};
  return names.at(index_of(verdict));
}

CheckResult check_scenario(const scenarios::Scenario& scenario, const CheckRequest& request) {
  return ScenarioCheck(scenario, request).run();
}

}  // namespace dagwright::studies
