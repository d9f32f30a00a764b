#include <algorithm>
#include <boost/algorithm/string.hpp>
#include <map>

#include "dagwright/catalog.hpp"
#include "dagwright/models/cost_model.hpp"
#include "schemas.hpp"

namespace dagwright::schemas {
namespace {

using formats::SettingView;

std::vector<std::string> items_of(const std::string& legal_values) {
  std::vector<std::string> items;
  boost::split(items, legal_values, boost::is_any_of(","));
  for (std::string& item : items) boost::trim(item);
  return items;
}

/// From the legal values as `list` prints them. A number that is given as text must match `number_pattern`.
Json property_of(const SettingView& view, const char* number_pattern) {
  const std::map<std::string, std::string> shared{
      {"text", "text"}, {"a time", "time"}, {"true, false", "flag"}};
  if (shared.contains(view.legal_values)) return described(shared.at(view.legal_values), view.meaning);
  Json property{{"description", view.meaning}};
  Json words;
  for (const std::string& item : items_of(view.legal_values)) {
    const std::size_t to = item.find(" to ");
    if (to == std::string::npos) {
      words.push_back(item);
      continue;
    }
    property["anyOf"].push_back({{"type", Json::array({"integer", "string"})},
                                 {"minimum", std::stoll(item)},
                                 {"maximum", std::stoll(item.substr(to + 4))},
                                 {"pattern", number_pattern}});
  }
  if (!words.empty()) property["anyOf"].push_back({{"enum", words}});
  return property;
}

Json settings_object(const std::string& what, const std::vector<std::string>& shipped) {
  const Json parent{
      {"description", "A shipped " + what + ", or a file beside this one, whose values this one changes"},
      {"anyOf", Json::array({{{"enum", shipped}}, reference_to("text")})}};
  return {{"type", "object"},
          {"additionalProperties", false},
          {"properties",
           {{"format", described("format", "The version of the file format")},
            {"extends", parent},
            {"description", described("text", "What this " + what + " is")}}}};
}

/// Holds of a file that names the scheduler, or else extends one of its presets.
Json chooses(const std::string& scheduler) {
  Json presets;
  for (const std::string& preset : policy_names()) {
    if (load_policy(preset).scheduler.name == scheduler) presets.push_back(preset);
  }
  Json condition{{"properties", {{"scheduler", {{"const", scheduler}}}}}};
  Json& ways = condition["anyOf"];
  ways.push_back({{"required", {"scheduler"}}});
  ways.push_back({{"required", {"extends"}}, {"properties", {{"extends", {{"enum", presets}}}}}});
  if (scheduler == load_policy("default").scheduler.name)
    ways.push_back({{"not", {{"required", {"extends"}}}}});
  return condition;
}

}  // namespace

Json policy_schema() {
  Json schema = settings_object("policy", policy_names());
  const Json common = schema["properties"];
  for (const std::string& scheduler : items_of(describe(load_policy("default")).front().legal_values)) {
    Json own{{"additionalProperties", false}};
    for (const auto& key : common.items()) own["properties"][key.key()] = Json::object();
    for (const SettingView& view : describe(load_policy("default", {{"scheduler", scheduler}}))) {
      const Json& property = own["properties"][view.key] = property_of(view, "^[0-9]+$");
      // For a file whose scheduler is chosen in another.
      Json& forms = schema["properties"][view.key]["anyOf"];
      if (!std::ranges::contains(forms, property)) forms.push_back(property);
      schema["properties"][view.key].emplace("description", view.meaning);
    }
    schema["allOf"].push_back({{"if", chooses(scheduler)}, {"then", own}});
  }
  return file_schema("dagwright policy", schema);
}

Json model_schema() {
  Json schema = settings_object("model", names_of(shipped_models()));
  for (const SettingView& view : describe(load_model(default_model)))
    schema["properties"][view.key] = property_of(view, "[0-9]");
  return file_schema("dagwright model", schema);
}

}  // namespace dagwright::schemas
