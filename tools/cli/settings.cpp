#include "settings.hpp"

#include <boost/algorithm/string.hpp>
#include <charconv>

#include "dagwright/formats/expression.hpp"

namespace dagwright::cli {

std::int64_t parse_option(const std::string& option, const std::string& text, std::int64_t low,
                          std::int64_t high) {
  return formats::parse_number(text, formats::Place::named(option)).evaluate_within(low, high, "the value");
}

std::uint32_t parse_runs(const std::string& text) {
  constexpr std::int64_t max_runs = 100'000;
  return static_cast<std::uint32_t>(parse_option("--runs", text, 1, max_runs));
}

studies::Shard parse_shard(const std::string& text) {
  constexpr std::int64_t max_shards = 1'000'000;
  const std::size_t slash = text.find('/');
  if (slash == std::string::npos)
    throw InputError("--shard takes K/N, such as 3/16, not " + formats::quoted(text));
  const std::int64_t count = parse_option("--shard", text.substr(slash + 1), 1, max_shards);
  return {static_cast<std::uint64_t>(parse_option("--shard", text.substr(0, slash), 0, count)),
          static_cast<std::uint64_t>(count)};
}

std::pair<std::string, std::string> split_setting(const std::string& text, const std::string& usage) {
  const std::size_t equals = text.find('=');
  if (equals == std::string::npos) throw InputError(usage + ", not " + formats::quoted(text));
  return {boost::trim_copy(text.substr(0, equals)), boost::trim_copy(text.substr(equals + 1))};
}

std::vector<std::string> split_lists(const std::string& option, const std::vector<std::string>& lists) {
  std::vector<std::string> items;
  for (const std::string& list : lists) {
    std::vector<std::string> parts;
    for (const std::string& part : boost::split(parts, list, boost::is_any_of(","))) {
      if (items.emplace_back(boost::trim_copy(part)).empty())
        throw InputError(option + ": " + formats::quoted(list) + " has an empty item");
    }
  }
  return items;
}

std::vector<studies::Axis> parse_axes(const std::vector<std::string>& axes, const CommonArguments& common) {
  std::vector<studies::Axis> parsed;
  for (const std::string& axis : axes) {
    const auto [key, values] = split_setting(axis, "--vary takes KEY=A,B,...");
    parsed.push_back({key, split_lists("--vary " + key, {values})});
    if (key == "policy" && common.policy != CommonArguments().policy)
      throw InputError("--vary policy replaces --policy; add " + common.policy + " to its values instead");
  }
  return parsed;
}

Nanoseconds parse_duration(const std::string& option, const std::string& text) {
  return formats::evaluate_time(formats::parse_time(text, formats::Place::named(option)));
}

double parse_percentage(const std::string& option, const std::string& text) {
  double percent = -1;
  const char* const rest =
      std::from_chars(text.data(), text.data() + text.size(), percent, std::chars_format::fixed).ptr;
  if (!(percent >= 0) || (std::string_view(rest) != "%" && std::string_view(rest) != " %"))
    throw InputError(option + " takes a percentage, such as 3% or 0.5%, not " + formats::quoted(text));
  return percent / 100;
}

Settings parse_settings(const CommonArguments& common) {
  Settings settings;
  OpenOptions& machine = settings.machine;
  machine.policy = common.policy;
  if (common.model) machine.model = *common.model;
  machine.plugins = common.plugins;
  machine.seed = static_cast<std::uint64_t>(parse_option("--seed", common.seed, 0, INT64_MAX));
  if (common.budget) machine.budget_ns = parse_duration("--budget", *common.budget);
  for (const std::string& setting : common.settings) {
    const auto [key, value] = split_setting(setting, "--set takes KEY=VALUE");
    settings.set(key, value);
  }
  return settings;
}

}  // namespace dagwright::cli
