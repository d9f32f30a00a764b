#include <algorithm>
#include <deque>

#include "dagwright/catalog.hpp"
#include "schedulers.hpp"

namespace dagwright {
namespace {

std::vector<std::string> names_of(const Schedulers& schedulers) {
  std::vector<std::string> names;
  names.reserve(schedulers.all.size());
  for (const SchedulerType& type : schedulers.all) names.push_back(type.name);
  return names;
}

SchedulerType scheduler_of(const formats::Settings& settings, const Schedulers& schedulers) {
  const auto chosen = settings.find("scheduler");
  for (const SchedulerType& type : schedulers.all) {
    if (chosen == settings.end() || chosen->second.text == type.name) return type;
  }
  formats::fail(chosen->second.place,
                formats::unknown("scheduler", chosen->second.text, names_of(schedulers)));
}

/// The presets, and one for each scheduler that is plugged in.
formats::Settings settings_of(const std::string& name_or_path, const Schedulers& schedulers) {
  std::vector<formats::ShippedFile> presets(shipped_policies().begin(), shipped_policies().end());
  std::deque<std::string> texts;
  for (const std::string& name : schedulers.plugged_in)
    presets.push_back({name, texts.emplace_back("description: From a plug-in\nscheduler: " + name)});
  return formats::load_settings(name_or_path, presets, "policy");
}

}  // namespace

Promises Policy::promises() const {
  const auto host_threads = options.find("host_threads");
  return {scheduler.starts_unasked, host_threads != options.end() && host_threads->second == "elastic"};
}

Policy load_policy(const std::string& name_or_path, const formats::Overrides& overrides,
                   const std::vector<std::string>& plugins) {
  const Schedulers schedulers(plugins);
  formats::Settings settings = settings_of(name_or_path, schedulers);
  formats::apply_overrides(settings, overrides, "policy");
  Policy policy{"", scheduler_of(settings, schedulers), {}};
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
    const auto spec =
        std::ranges::find_if(specs, [&](const OptionSpec& option) { return option.name == entry.first; });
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

std::vector<std::string> policy_names(const std::vector<std::string>& plugins) {
  std::vector<std::string> names = names_of(shipped_policies());
  const Schedulers schedulers(plugins);
  names.insert(names.end(), schedulers.plugged_in.begin(), schedulers.plugged_in.end());
  return names;
}

std::vector<formats::SettingView> describe(const Policy& policy, const std::vector<std::string>& plugins) {
  const OptionSpec schedulers{"scheduler", "", names_of(Schedulers(plugins)), 0, ""};
  std::vector<formats::SettingView> views{
      {"scheduler", policy.scheduler.name, schedulers.legal_values(), "Which scheduler runs"}};
  for (const OptionSpec& spec : policy.scheduler.options) {
    views.push_back({spec.name, policy.options.at(spec.name), spec.legal_values(), spec.meaning});
  }
  return views;
}

}  // namespace dagwright
