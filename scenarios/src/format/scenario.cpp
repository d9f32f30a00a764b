#include "dagwright/scenarios/scenario.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "../player/idleness.hpp"
#include "declarations.hpp"
#include "step_reader.hpp"
#include "usage.hpp"

namespace dagwright::scenarios {
namespace {}  // namespace

Scenario parse_scenario(const formats::Source& source, const formats::Overrides& params,
                        const ParamOptions& options) {
  const formats::Document document(source);
  const formats::Node& root = document.root();
  root.allow_only(names_of(scenario_keys()), "the scenario");
  const formats::Node& threads = root.require("threads", "a scenario");

  Scenario scenario;
  scenario.file = source.name;
  if (const formats::Node* const description = root.find("description");
      description != nullptr && !description->items().empty()) {
    scenario.description = description->text("description");
  }
  Declarations declarations = read_declarations(root, params, options, scenario);

  const auto entries = threads.entries("threads");
  if (entries.size() > max_threads)
    formats::fail(threads.place(), fmt::format("there are more than the limit of {} threads", max_threads));
  require_few_steps(threads);
  StepReader reader(declarations, scenario);
  for (const formats::Node::Entry& entry : entries)
    scenario.threads.push_back(reader.read_thread(entry.name(), *entry.value));
  if (std::ranges::all_of(scenario.threads,
                          [](const ThreadScript& thread) { return thread.steps.empty(); })) {
    formats::fail(threads.place(), "no thread has a step, so the scenario submits nothing");
  }
  survey_usage(scenario);
  return scenario;
}

Scenario load_scenario(const std::string& name_or_path, const formats::Overrides& params,
                       const ParamOptions& options) {
  Scenario scenario =
      parse_scenario(formats::find_source(name_or_path, shipped_scenarios(), "scenario"), params, options);
  require_submission(scenario);
  return scenario;
}

}  // namespace dagwright::scenarios
