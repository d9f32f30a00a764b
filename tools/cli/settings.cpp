#include "settings.hpp"

#include <boost/algorithm/string.hpp>
#include <filesystem>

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
    for (std::size_t first = 0; first <= list.size();) {
      const std::size_t comma = std::min(list.find(',', first), list.size());
      items.push_back(boost::trim_copy(list.substr(first, comma - first)));
      if (items.back().empty())
        throw InputError(option + ": " + formats::quoted(list) + " has an empty item");
      first = comma + 1;
    }
  }
  return items;
}

void require_folder_of(const std::string& output) {
  std::error_code ignored;
  if (!is_directory((std::filesystem::path(".") / output).parent_path(), ignored))
    throw InputError(output + " cannot be written: its folder does not exist");
}

Settings parse_settings(const CommonArguments& common) {
  Settings settings;
  OpenOptions& machine = settings.machine;
  machine.policy = common.policy;
  machine.model = common.model;
  machine.plugins = common.plugins;
  machine.seed = static_cast<std::uint64_t>(parse_option("--seed", common.seed, 0, INT64_MAX));
  if (common.budget) {
    machine.budget_ns =
        formats::evaluate_time(formats::parse_time(*common.budget, formats::Place::named("--budget")));
  }
  for (const std::string& setting : common.settings) {
    const auto [key, value] = split_setting(setting, "--set takes KEY=VALUE");
    settings.set(key, value);
  }
  return settings;
}

}  // namespace dagwright::cli
