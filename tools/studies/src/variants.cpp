#include "dagwright/studies/variants.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <set>

#include "dagwright/catalog.hpp"
#include "dagwright/models/cost_model.hpp"

namespace dagwright::studies {
namespace {

constexpr std::size_t max_variants = 100'000;

/// Each once, with wildcards replaced by the names that they match.
std::vector<std::string> values_of(const Axis& axis, const Settings& settings) {
  std::vector<std::string> values;
  std::set<std::string> seen;
  for (const std::string& value : axis.values) {
    std::vector<std::string> matches{value};
    if ((axis.key == "policy" || axis.key == "model") && value.find_first_of("*?") != std::string::npos) {
      matches = axis.key == "policy" ? policy_names(settings.machine.plugins) : names_of(shipped_models());
      std::erase_if(matches,
                    [&](const std::string& name) { return fnmatch(value.c_str(), name.c_str(), 0) != 0; });
      if (matches.empty())
        throw InputError("--vary: no shipped " + axis.key + " matches " + formats::quoted(value));
    }
    std::ranges::copy_if(matches, std::back_inserter(values),
                         [&](const std::string& match) { return seen.insert(match).second; });
  }
  return values;
}

}  // namespace

void Settings::set(const std::string& key, const std::string& value) {
  const std::string tail = key.substr(key.find('.') + 1);
  if (key.starts_with("policy.")) {
    machine.policy_options[tail] = value;
  } else if (key.starts_with("model.")) {
    machine.model_costs[tail] = value;
  } else {
    params[key] = value;
  }
}

std::vector<Variant> variants_of(const std::vector<Axis>& axes, const Settings& settings) {
  std::vector<Variant> variants{{}};
  std::set<std::string> keys;
  for (const Axis& axis : axes) {
    if (!keys.insert(axis.key).second)
      throw InputError("--vary names " + formats::quoted(axis.key) +
                       " twice; give all its values at once, between commas");
    const std::vector<std::string> values = values_of(axis, settings);
    if (variants.size() * values.size() > max_variants)
      throw InputError("--vary gives more than the limit of 100,000 combinations");
    std::vector<Variant> longer;
    for (const Variant& variant : variants) {
      for (const std::string& value : values) longer.emplace_back(variant).emplace_back(axis.key, value);
    }
    variants = std::move(longer);
  }
  return variants;
}

Settings varied(Settings settings, const Variant& variant) {
  for (const auto& [key, value] : variant) {
    if (key == "policy" || key == "model") {
      (key == "policy" ? settings.machine.policy : settings.machine.model) = value;
    } else {
      settings.set(key, value);
    }
  }
  return settings;
}

}  // namespace dagwright::studies
