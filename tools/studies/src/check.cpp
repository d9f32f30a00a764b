#include "dagwright/studies/check.hpp"

#include <algorithm>
#include <array>
#include <chrono>

#include "dagwright/catalog.hpp"
#include "dagwright/scenarios/player.hpp"
#include "dagwright/scenarios/unroll.hpp"
#include "dagwright/studies/run.hpp"

namespace dagwright::studies {
namespace {

using check::Verdict;
using Clock = std::chrono::steady_clock;
using rules::Program;

constexpr std::array<std::string_view, 7> finding_names{"program-deadlock", "program-race", "not-portable",
                                                        "runtime-deadlock", "misordered",   "blocking-submit",
                                                        "stranded"};

check::Program as_program(const scenarios::Scenario& scenario, const Policy& policy) {
  return [&scenario, scheduler = policy.factory()](const World& world) {
    Runtime runtime(world, scheduler);
    play(scenario, runtime, {.check_data = false});
  };
}

CheckResult::Finding blamed(const check::Finding& finding, FindingKind kind) {
  return {kind,
          finding.explanation,
          finding.graph,
          check::token_of(finding.choices),
          finding.schedule,
          finding.shortest};
}

class ScenarioCheck {
 public:
  ScenarioCheck(const scenarios::Scenario& scenario, const CheckRequest& request, const Policy& policy,
                const CostModel& model)
      : scenario_(scenario),
        request_(request),
        policy_(policy),
        model_(model),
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
    // A program whose race may be with a `free` or `destroy` cannot be played under every schedule.
    const auto disposes = [](const Program::Op& op) {
      return op.kind == Program::Kind::free || op.kind == Program::Kind::destroy;
    };
    const bool playable = !ideal.race || std::none_of(program->ops.begin(), program->ops.end(), disposes);
    if (result_.runtime && playable && ideal.deadlock) {
      if (request_.replays_programs_hang) find_schedule_of_hang();
    } else if (result_.runtime && playable && result_.program == Verdict::proved) {
      // A hang can be laid at the runtime's door only if the program is known to have none of its own.
      check_runtime(*program);
    }

    const std::array parts{result_.program, result_.runtime.value_or(Verdict::proved)};
    const auto any_is = [&](Verdict verdict) { return std::ranges::contains(parts, verdict); };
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

  void report(Verdict& verdict, const CheckResult::Finding& finding) {
    result_.findings.push_back(finding);
    if (!request_.allowed.contains(finding.kind)) verdict = Verdict::faulty;
  }

  rules::ProgramVerdict check_program(const Program& program) {
    const std::optional<rules::ProgramVerdict> analysed = analyse_program(program, limits_);
    rules::ProgramVerdict ideal = analysed ? *analysed : explore_program(program, limits_);
    result_.method = analysed ? "graph analysis" : "search of the ideal runtime";
    result_.states = ideal.states;
    result_.program = ideal.exhaustive ? Verdict::proved : Verdict::inconclusive;
    if (ideal.deadlock)
      report(result_.program, {FindingKind::program_deadlock, explain(*ideal.deadlock), *ideal.deadlock});
    if (ideal.race) report(result_.program, {FindingKind::program_race, *ideal.race});
    return ideal;
  }

  check::SearchResult search_runtime() const {
    check::SearchOptions options{scenario_.devices, scenario_.shared_context, request_.max_states};
    options.budget = limits_.deadline - Clock::now();
    options.seed = request_.machine.seed;
    options.progress = request_.progress;
    return check::search(model_, options, as_program(scenario_, policy_));
  }

  /// The program's own hang, as it comes about on the real runtime, so that it can be replayed.
  void find_schedule_of_hang() {
    try {
      const check::SearchResult search = search_runtime();
      if (search.findings.empty() || search.findings.front().kind != check::Finding::Kind::deadlock) return;
      result_.findings.front() = blamed(search.findings.front(), FindingKind::program_deadlock);
    } catch (const DeviceError&) {
      // The modelled device refuses the scenario, but the program's fault stands without a schedule.
    }
  }

  /// Whether the program's hang may come from needing more than the policy promises.
  CheckResult::Finding blame_hang(const check::Finding& hang, const Program& program) const {
    const Promises promises = policy_.promises();
    if (promises.starts_unasked && promises.host_tasks_at_once)
      return blamed(hang, FindingKind::runtime_deadlock);
    const rules::Limits limits{limits_.max_states,
                               std::max(limits_.deadline, Clock::now() + std::chrono::seconds(1))};
    const rules::ProgramVerdict weakest = explore_program(program, limits, promises);
    CheckResult::Finding found =
        blamed(hang, weakest.deadlock ? FindingKind::not_portable : FindingKind::runtime_deadlock);
    if (!weakest.deadlock && !weakest.exhaustive) {
      found.explanation +=
          "It may instead be not-portable: the program is too large to tell whether it needs more than SYCL "
          "promises.\n";
    }
    return found;
  }

  void check_runtime(const Program& program) {
    const check::SearchResult search = search_runtime();
    result_.method += search.sampled_executions == 0 ? ", then stateful search of the runtime"
                                                     : ", then stateful search and sampling of the runtime";
    result_.executions = search.executions;
    result_.sampled_executions = search.sampled_executions;
    result_.states += search.states;
    result_.driver_calls = search.driver_calls;
    result_.counters = search.counters;
    // A hang ends the search, so allowing it proves nothing about the rest.
    result_.exhaustive = search.exhaustive;
    result_.runtime = search.exhaustive ? Verdict::proved : Verdict::inconclusive;
    for (const check::Finding& finding : search.findings) {
      constexpr std::array kinds{FindingKind::runtime_deadlock, FindingKind::misordered,
                                 FindingKind::blocking_submit, FindingKind::stranded};
      report(*result_.runtime, finding.kind == check::Finding::Kind::deadlock
                                   ? blame_hang(finding, program)
                                   : blamed(finding, kinds.at(index_of(finding.kind))));
    }
  }

  const scenarios::Scenario& scenario_;
  const CheckRequest& request_;
  const Policy& policy_;
  const CostModel& model_;
  rules::Limits limits_;
  CheckResult result_;
};

}  // namespace

std::string_view name_of(FindingKind kind) { return finding_names.at(index_of(kind)); }

FindingKind finding_kind_named(std::string_view name, const formats::Place& place) {
  const auto* const found = std::ranges::find(finding_names, name);
  if (found == finding_names.end())
    fail(place, formats::unknown("finding", name, {finding_names.begin(), finding_names.end()}));
  return static_cast<FindingKind>(found - finding_names.begin());
}

std::string_view name_of(Verdict verdict) {
  constexpr std::array<std::string_view, 3> names{"proved", "faulty", "inconclusive"};
  return names.at(index_of(verdict));
}

CheckResult check_scenario(const scenarios::Scenario& scenario, const CheckRequest& request) {
  const OpenOptions& machine = request.machine;
  return check_scenario(scenario, request,
                        load_policy(machine.policy, machine.policy_options, machine.plugins),
                        load_model(machine.model, machine.model_costs));
}

CheckResult check_scenario(const scenarios::Scenario& scenario, const CheckRequest& request,
                           const Policy& policy, const CostModel& model) {
  return ScenarioCheck(scenario, request, policy, model).run();
}

std::vector<check::Finding> replay_scenario(const scenarios::Scenario& scenario, const OpenOptions& machine,
                                            const std::string& token) {
  return check::replay(
      load_model(machine.model, machine.model_costs), {scenario.devices, scenario.shared_context},
      check::choices_of(token),
      as_program(scenario, load_policy(machine.policy, machine.policy_options, machine.plugins)));
}

}  // namespace dagwright::studies
