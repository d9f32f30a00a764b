#include "settings.hpp"

#include "dagwright/formats/expression.hpp"

namespace dagwright::cli {

std::int64_t parse_option(const std::string& option, const std::string& text, std::int64_t low,
                          std::int64_t high) {
  return formats::parse_number(text, formats::Place::named(option)).evaluate_within(low, high, "the value");
}

Settings parse_settings(const CommonArguments& common) {
  Settings settings;
  OpenOptions& machine = settings.machine;
  machine.policy = common.policy;
  machine.model = common.model;
  machine.seed = static_cast<std::uint64_t>(parse_option("--seed", common.seed, 0, INT64_MAX));
  if (common.budget) {
    machine.budget_ns =
        formats::evaluate_time(formats::parse_time(*common.budget, formats::Place::named("--budget")));
  }
  for (const std::string& setting : common.settings) {
    const std::size_t equals = setting.find('=');
    if (equals == std::string::npos)
      throw InputError("--set takes KEY=VALUE, not " + formats::quoted(setting));
    const std::string key = setting.substr(0, setting.find_last_not_of(" =", equals) + 1);
    const std::string value =
        setting.substr(std::min(setting.find_first_not_of(' ', equals + 1), setting.size()));
    const std::string tail = key.substr(key.find('.') + 1);
    if (key.starts_with("policy.")) {
      machine.policy_options[tail] = value;
    } else if (key.starts_with("model.")) {
      machine.model_costs[tail] = value;
    } else {
      settings.params[key] = value;
    }
  }
  return settings;
}

}  // namespace dagwright::cli
