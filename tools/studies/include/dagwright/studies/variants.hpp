#pragma once

#include <string>
#include <utility>
#include <vector>

#include "dagwright/dagwright.hpp"
#include "dagwright/formats/settings.hpp"

namespace dagwright::studies {

/// All that a run depends on, apart from its scenario's text.
struct Settings {
  OpenOptions machine;
  formats::Overrides params;

  /// A key is a param, `policy.OPTION` or `model.COST`.
  void set(const std::string& key, const std::string& value);
};

/// A key of `Settings::set`, or `policy` or `model`, whose values may then have wildcards.
struct Axis {
  std::string key;
  std::vector<std::string> values;
};

/// A value for each axis, in their order.
using Variant = std::vector<std::pair<std::string, std::string>>;

/// Every combination, with the last axis changing fastest. Throws `InputError`.
std::vector<Variant> variants_of(const std::vector<Axis>& axes, const Settings& settings);

Settings varied(Settings settings, const Variant& variant);

inline bool is_policy_key(const std::string& key) { return key == "policy" || key.starts_with("policy."); }

}  // namespace dagwright::studies
