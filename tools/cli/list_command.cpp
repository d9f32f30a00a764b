#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "commands.hpp"
#include "dagwright/catalog.hpp"
#include "dagwright/models/cost_model.hpp"
#include "dagwright/scenarios/scenario.hpp"
#include "output.hpp"
#include "settings.hpp"

namespace dagwright::cli {
namespace {

using Rows = std::vector<std::vector<std::string>>;

void print(const std::vector<std::string>& columns, Rows rows, bool json) {
  if (!json) {
    rows.insert(rows.begin(), columns);
    print_table(rows);
    return;
  }
  Json list = Json::array();
  for (const auto& row : rows) {
    Json& object = list.emplace_back();
    for (std::size_t column = 0; column < columns.size(); ++column) object[columns[column]] = row[column];
  }
  print_json(list);
}

void print_settings(const std::vector<formats::SettingView>& views, bool json) {
  Rows rows;
  for (const formats::SettingView& view : views)
    rows.push_back({view.key, view.value, view.legal_values, view.meaning});
  print({"key", "value", "legal", "meaning"}, rows, json);
}

void print_devices(const ListArguments& arguments, bool json) {
  if (arguments.name) throw InputError("list devices takes no name");
  Rows rows;
  for (const DeviceListing& device : list_devices()) {
    rows.push_back({device.name, device.available ? "ready" : "missing", device.description});
  }
  print({"name", "status", "description"}, rows, json);
}

void print_policies(const ListArguments& arguments, const Settings& settings, bool json) {
  const std::vector<std::string>& plugins = settings.machine.plugins;
  if (arguments.name)
    return print_settings(
        describe(load_policy(*arguments.name, settings.machine.policy_options, plugins), plugins), json);
  Rows rows;
  for (const std::string& name : policy_names(plugins))
    rows.push_back({name, load_policy(name, {}, plugins).description});
  print({"name", "description"}, rows, json);
}

void print_models(const ListArguments& arguments, const Settings& settings, bool json) {
  if (arguments.name)
    return print_settings(describe(load_model(*arguments.name, settings.machine.model_costs)), json);
  Rows rows;
  for (const std::string& name : names_of(shipped_models())) {
    const CostModel model = load_model(name);
    rows.push_back({name, basis_name(model.measured), model.description});
  }
  print({"name", "basis", "description"}, rows, json);
}

void print_scenarios(const ListArguments& arguments, bool json) {
  const auto shipped = scenarios::shipped_scenarios();
  if (arguments.name) {
    const formats::Source source = formats::find_source(*arguments.name, shipped, "scenario");
    return json ? print_json({{"name", *arguments.name}, {"text", source.text}})
                : fmt::print("{}", source.text);
  }
  Rows rows;
  for (const std::string& name : names_of(shipped)) {
    std::string description = scenarios::parse_scenario(*formats::find_shipped(name, shipped)).description;
    std::erase(description, '\n');
    rows.push_back({name, description});
  }
  print({"name", "description"}, rows, json);
}

}  // namespace

ExitCode list_command(const ListArguments& arguments, const CommonArguments& common) {
  const Settings settings = parse_settings(common);
  if (arguments.kind == "devices") {
    print_devices(arguments, common.json);
  } else if (arguments.kind == "policies") {
    print_policies(arguments, settings, common.json);
  } else if (arguments.kind == "models") {
    print_models(arguments, settings, common.json);
  } else if (arguments.kind == "scenarios") {
    print_scenarios(arguments, common.json);
  } else {
    throw InputError(
        formats::unknown("list", arguments.kind, {"devices", "policies", "models", "scenarios"}));
  }
  return ExitCode::success;
}

}  // namespace dagwright::cli
