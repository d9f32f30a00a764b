#pragma once

#include <cstdint>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <vector>

#include "dagwright/ids.hpp"

namespace dagwright::cli {

using Json = nlohmann::ordered_json;

/// On one line.
void print_json(const Json& value);

/// If `--report` asked for one.
void write_report(const std::optional<std::string>& file, std::string_view command, const Json& data);

/// With its columns aligned.
void print_table(const std::vector<std::vector<std::string>>& rows);

/// Numbered, and only the last ones if there are many.
void print_steps(const std::vector<std::string>& steps);

/// To three significant digits.
std::string readable_time(double time_ns);
/// With thousands separators.
std::string readable_count(std::uint64_t count);
/// "1 copy", "2 copies".
std::string counted(std::uint64_t count, const char* singular, const char* plural);

}  // namespace dagwright::cli
