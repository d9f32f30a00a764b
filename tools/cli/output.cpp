#include "output.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "dagwright/report/page.hpp"

namespace dagwright::cli {

void print_json(const Json& value) {
  fmt::print("{}\n", value.dump(-1, ' ', false, Json::error_handler_t::replace));
}

void write_report(const std::optional<std::string>& file, std::string_view command, const Json& data) {
  if (file) formats::write_file(*file, report::page_of(command, data));
}

void print_table(const std::vector<std::vector<std::string>>& rows) {
  std::vector<std::size_t> widths;
  for (const auto& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t column = 0; column < row.size(); ++column)
      widths[column] = std::max(widths[column], row[column].size());
  }
  for (const auto& row : rows) {
    for (std::size_t column = 0; column + 1 < row.size(); ++column)
      fmt::print("{:{}}  ", row[column], widths[column]);
    fmt::print("{}\n", row.back());
  }
}

void print_steps(const std::vector<std::string>& steps) {
  constexpr std::size_t most_shown = 40;
  for (std::size_t step = steps.size() - std::min(steps.size(), most_shown); step < steps.size(); ++step) {
    fmt::print("  {:2}. {}\n", step + 1, steps[step]);
  }
}

std::string readable_time(double time_ns) {
  double value = time_ns;
  for (const char* const unit : {"ns", "us", "ms"}) {
    if (value < 999.5) return fmt::format("{:.3g} {}", value, unit);
    value /= 1000;
  }
  return value < 999.5 ? fmt::format("{:.3g} s", value) : fmt::format("{:.0f} s", value);
}

std::string readable_count(std::uint64_t count) { return fmt::format("{}", fmt::group_digits(count)); }

std::string counted(std::uint64_t count, const char* singular, const char* plural) {
  return readable_count(count) + " " + (count == 1 ? singular : plural);
}

}  // namespace dagwright::cli
