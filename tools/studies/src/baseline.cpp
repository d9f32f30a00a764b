#include "dagwright/studies/baseline.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <set>
#include <sstream>
#include <vector>

#include "dagwright/formats/lines.hpp"

namespace dagwright::studies {
namespace {

constexpr std::size_t max_baseline_bytes = std::size_t{256} << 20;
constexpr std::size_t max_line_bytes = std::size_t{8} << 20;
constexpr int deepest_nesting = 8;
constexpr std::string_view not_a_line = "this is not a line that compare --json prints";

std::string name_of_file(const std::string& file) { return std::filesystem::path(file).filename(); }

/// Without the library's own number for the error, or its place within the one line.
std::string_view cause_of(const nlohmann::json::exception& error) {
  const std::string_view message = error.what();
  const std::size_t colon = message.contains("parse error") ? message.find(": ") : message.find("] ");
  return message.substr(colon + 2);
}

nlohmann::json parse_line(std::string_view line, const formats::Place& start) {
  using Event = nlohmann::json::parse_event_t;
  if (line.size() > max_line_bytes)
    fail(start, fmt::format("the line is longer than the limit of {} MiB", max_line_bytes >> 20));
  std::istringstream stream{std::string(line)};
  const auto here = [&] { return place_in(start, line, static_cast<std::size_t>(stream.tellg()) - 1); };
  std::vector<std::set<std::string>> keys;
  const auto watch = [&](int depth, Event event, const nlohmann::json& parsed) {
    if (depth > deepest_nesting) fail(here(), "this nests deeper than anything that compare --json prints");
    if (event == Event::object_start) keys.emplace_back();
    if (event == Event::object_end) keys.pop_back();
    if (event == Event::key && !keys.back().insert(parsed.get<std::string>()).second)
      fail(here(), "duplicate key " + formats::quoted(parsed.get<std::string>()));
    return true;
  };
  try {
    return nlohmann::json::parse(stream, watch);
  } catch (const nlohmann::json::exception& error) {
    stream.clear();
    fail(here(), fmt::format("{}: {:.200}", not_a_line, cause_of(error)));
  }
}

double time_in(const nlohmann::json& value, const formats::Place& place) {
  const auto time_ns = value.get<double>();
  if (time_ns < 0 || time_ns > static_cast<double>(INT64_MAX))
    fail(place, fmt::format("the time {} is negative, or overflows 64 bits", time_ns));
  return time_ns;
}

}  // namespace

Baseline::Baseline(const std::string& path) : path_(path) {
  std::set<std::pair<std::string, Key>> seen;
  const formats::Place file = formats::Place::named(path);
  for_each_line(formats::read_file(path, max_baseline_bytes), file,
                [&](std::string_view line, const formats::Place& place) {
                  const nlohmann::json saved = parse_line(line, place);
                  try {
                    Line entry{saved.at("file"), saved.at("device"), saved.at("outcome")};
                    if (saved.at("outcome") == "completed") {
                      entry.elapsed_ns = time_in(saved.at("elapsed_ns"), place);
                      const nlohmann::json& interval = saved.at("elapsed_interval_ns");
                      if (interval.size() != 2)
                        fail(place, "elapsed_interval_ns must hold two numbers; a comma is not part of one");
                      entry.high_ns = time_in(interval.at(1), place);
                    }
                    const Key key(name_of_file(entry.file), saved.at("variant"));
                    if (!seen.emplace(entry.file, key).second)
                      fail(place, "an earlier line has the same file and variant");
                    lines_.emplace(key, entry);
                  } catch (const nlohmann::json::exception& error) {
                    fail(place, fmt::format("{}: {}", not_a_line, cause_of(error)));
                  }
                });
  if (lines_.empty())
    formats::fail({file.source, 1, 1}, "the file is empty; save a baseline with compare --json");
}

Baseline::Standing Baseline::judge(const Trial& trial, double tolerance) const {
  const auto [first, last] =
      lines_.equal_range({name_of_file(trial.scenario->file), {trial.variant.begin(), trial.variant.end()}});
  const auto found =
      std::distance(first, last) == 1 ? first : std::find_if(first, last, [&](const auto& line) {
        return line.second.file == trial.scenario->file;
      });
  if (found == last) return {.is_new = true};
  const Line& saved = found->second;
  if (saved.device != trial.machine.device) {
    throw InputError(fmt::format("{} was saved on {}, not on {}", path_, formats::quoted(saved.device),
                                 trial.machine.device));
  }
  if (!trial.completed() && name_of(trial.result.outcome) != saved.outcome)
    return {.regression = fmt::format("its outcome was {}, and is now {}", saved.outcome,
                                      name_of(trial.result.outcome))};
  if (!trial.completed() || !saved.elapsed_ns) return {};
  const Estimate now = estimate(trial.rounds_ns);
  Standing standing{.change = std::max(now.median, 1.0) / std::max(*saved.elapsed_ns, 1.0) - 1};
  if (now.low > saved.high_ns && *standing.change > tolerance)
    standing.regression =
        fmt::format("it is {:.1f}% slower, past the limit of {:g}%", 100 * *standing.change, 100 * tolerance);
  return standing;
}

}  // namespace dagwright::studies
