#include <algorithm>

#include "dagwright/catalog.hpp"

namespace dagwright {
namespace {

std::vector<SchedulerType> scheduler_types() {
  return {native_scheduler(), dpcpp_scheduler(), acpp_scheduler()};
}

std::vector<std::string> scheduler_names() {
  std::vector<std::string> names;
  for (const SchedulerType& type : scheduler_types()) names.push_back(type.name);
  return names;
}

SchedulerType scheduler_of(const formats::Settings& settings) {
  const auto chosen = settings.find("scheduler");
  for (const SchedulerType& type : scheduler_types()) {
    if (chosen == settings.end() || chosen->second.text == type.name) return type;
  }
  formats::fail(chosen->second.place, formats::unknown("scheduler", chosen->second.text, scheduler_names()));
}

}  // namespace

Promises Policy::promises() const {
  const auto host_threads = options.find("host_threads");
  return {scheduler.starts_unasked, host_threads != options.end() && host_threads->second == "elastic"};
}

Policy load_policy(const std::string& name_or_path, const formats::Overrides& overrides) {
  formats::Settings settings = formats::load_settings(name_or_path, shipped_policies(), "policy");
  formats::apply_overrides(settings, overrides, "policy");
  Policy policy{"", scheduler_of(settings), {}};
  const std::vector<OptionSpec>& specs = policy.scheduler.options;
  std::vector<std::string> known{"format", "extends", "description", "scheduler"};
  for (const OptionSpec& spec : specs) {
    policy.options[spec.name] = spec.default_value;
    known.push_back(spec.name);
  }

  for (const auto& entry : settings) {
    const auto& [key, setting] = entry;
    if (key == "description") policy.description = setting.text;
    if (key == "description" || key == "scheduler") continue;
    const auto spec = std::find_if(specs.begin(), specs.end(),
                                   [&](const OptionSpec& option) { return option.name == entry.first; });
    if (spec == specs.end()) {
      formats::fail(setting.key_place,
                    "for scheduler " + policy.scheduler.name + ": " + formats::unknown("option", key, known));
    }
    if (!spec->accepts(setting.text)) {
      formats::fail(setting.place, key + " cannot be " + formats::quoted(setting.text) +
                                       "; choose from: " + spec->legal_values());
    }
    policy.options[key] = setting.text;
  }
  return policy;
}

std::vector<formats::SettingView> describe(const Policy& policy) {
  const OptionSpec schedulers{"scheduler", "", scheduler_names(), 0, ""};
  std::vector<formats::SettingView> views{
      {"scheduler", policy.scheduler.name, schedulers.legal_values(), "Which scheduler runs"}};
  for (const OptionSpec& spec : policy.scheduler.options) {
    views.push_back({spec.name, policy.options.at(spec.name), spec.legal_values(), spec.meaning});
  }
  return views;
}

}  // namespace dagwright
