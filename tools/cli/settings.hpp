#pragma once

#include <string>
#include <utility>
#include <vector>

#include "commands.hpp"
#include "dagwright/studies/shard.hpp"
#include "dagwright/studies/variants.hpp"

namespace dagwright::cli {

// All of these throw `InputError`.

using studies::Settings;
Settings parse_settings(const CommonArguments& common);

std::int64_t parse_option(const std::string& option, const std::string& text, std::int64_t low,
                          std::int64_t high);
std::uint32_t parse_runs(const std::string& text);
Nanoseconds parse_duration(const std::string& option, const std::string& text);
/// As a fraction. The sign is needed, or 0.03 could mean either.
double parse_percentage(const std::string& option, const std::string& text);
std::vector<studies::Axis> parse_axes(const std::vector<std::string>& axes, const CommonArguments& common);
studies::Shard parse_shard(const std::string& text);

/// At the first `=`, without the spaces around it. `usage` begins the error.
std::pair<std::string, std::string> split_setting(const std::string& text, const std::string& usage);
/// The items between commas, of all the lists.
std::vector<std::string> split_lists(const std::string& option, const std::vector<std::string>& lists);

}  // namespace dagwright::cli
