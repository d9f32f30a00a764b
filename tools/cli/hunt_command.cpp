#include <fmt/format.h>

#include <chrono>
#include <nlohmann/json.hpp>

#include "dagwright/formats/files.hpp"
#include "dagwright/studies/hunt.hpp"
#include "exit_codes.hpp"
#include "finding_output.hpp"
#include "progress.hpp"
#include "settings.hpp"

namespace dagwright::cli {
namespace {

using studies::FindingKind;
using studies::HuntRequest;
using studies::HuntResult;
using studies::name_of;

constexpr std::int64_t max_steps = 64;

HuntRequest request_of(const HuntArguments& arguments, const CommonArguments& common) {
  const Settings settings = parse_settings(common);
  if (!settings.params.empty()) {
    throw InputError("hunt's programs have no param " + formats::quoted(settings.params.begin()->first) +
                     "; --set takes policy.OPTION or model.COST");
  }
  HuntRequest request{.machine = settings.machine, .keeps_going = arguments.all, .samples = arguments.sample};
  request.shard = parse_shard(arguments.shard);
  request.space.steps =
      static_cast<std::uint32_t>(parse_option("--commands", arguments.commands, 1, max_steps));
  request.space.threads = static_cast<std::uint32_t>(parse_option("--threads", arguments.threads, 1, 2));
  if (!arguments.steps.empty()) request.space.kinds.clear();
  for (const std::string& name : split_lists("--steps", arguments.steps))
    request.space.kinds.insert(studies::step_kind_named(name, formats::Place::named("--steps")));
  if (!arguments.sought.empty()) request.sought.clear();
  for (const std::string& name : split_lists("--find", arguments.sought)) {
    const FindingKind kind = studies::finding_kind_named(name, formats::Place::named("--find"));
    if (kind < FindingKind::runtime_deadlock)
      throw InputError("--find: " + name + " is a program's own fault, and hunt skips such programs");
    request.sought.insert(kind);
  }
  return request;
}

void print_as_json(const HuntRequest& request, const HuntResult& result) {
  Json finds = Json::object();
  for (const auto& [kind, find] : result.finds)
    finds[std::string(name_of(kind))] = {{"programs", find.programs}, {"scenario", find.scenario}};
  const HuntResult::Find* const first = result.first_of(request.sought);
  print_json({{"policy", request.machine.policy},
              {"verdict", name_of(result.verdict)},
              {"programs", result.programs},
              {"proved", result.proved},
              {"skipped", result.at_fault},
              {"undecided", result.undecided},
              {"states", result.states},
              {"by_kind", finds},
              {"scenario", first != nullptr ? Json(first->scenario) : Json()},
              {"findings", first != nullptr ? Json::array({finding_json(first->finding)}) : Json::array()}});
}

void print_summary(const HuntRequest& request, const HuntResult& result, double elapsed_ns) {
  const HuntResult::Find* const first = result.first_of(request.sought);
  const std::string found =
      first != nullptr ? fmt::format("found {}", name_of(first->finding.kind)) : "found nothing";
  fmt::print("policy {}, {} {} on {}: {}{}\n", request.machine.policy,
             request.samples ? "random programs of" : "programs of up to",
             counted(request.space.steps, "step", "steps"),
             request.space.threads == 1 ? "one thread" : "one or two threads", found,
             result.verdict == check::Verdict::inconclusive ? ", but not every program is proved" : "");
  std::vector<std::vector<std::string>> rows{
      {"  checked", fmt::format("{} and {} in {}", counted(result.programs, "program", "programs"),
                                counted(result.states, "state", "states"), readable_time(elapsed_ns))},
      {"  proved", readable_count(result.proved) + " free of what is sought"},
      {"  skipped", readable_count(result.at_fault) + " that hang by themselves"}};
  if (result.undecided != 0)
    rows.push_back({"  undecided", readable_count(result.undecided) +
                                       ", cut short by the budget or by a fault of another kind"});
  for (const auto& [kind, find] : result.finds)
    rows.push_back({fmt::format("  {}", name_of(kind)),
                    readable_count(find.programs) + (request.sought.contains(kind) ? "" : ", not sought")});
  print_table(rows);
  if (first == nullptr) return;
  fmt::print("\n{}\n", first->scenario);
  print_finding(first->finding);
}

}  // namespace

ExitCode hunt_command(const HuntArguments& arguments, const CommonArguments& common) {
  HuntRequest request = request_of(arguments, common);
  const auto began = std::chrono::steady_clock::now();
  const HuntResult result = [&] {
    Progress progress;
    request.progress = [&](std::uint64_t done, std::uint64_t total) {
      progress.show(done, total, "programs");
    };
    return hunt(request, arguments.output.value_or("found.yaml"));
  }();
  const std::chrono::duration<double, std::nano> elapsed = std::chrono::steady_clock::now() - began;
  common.json ? print_as_json(request, result) : print_summary(request, result, elapsed.count());
  const HuntResult::Find* const first = result.first_of(request.sought);
  if (first != nullptr && arguments.output) formats::write_file(*arguments.output, first->scenario);
  if (first != nullptr && !arguments.output && !common.json)
    fmt::print("No file was written; add -o found.yaml for that.\n");
  return exit_code_of(result.verdict);
}

}  // namespace dagwright::cli
