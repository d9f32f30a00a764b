#include "dagwright/studies/baseline.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <sstream>

namespace dagwright::studies {
namespace {

constexpr std::size_t max_baseline_bytes = std::size_t{256} << 20;
constexpr int deepest_nesting = 8;

std::string name_of_file(const std::string& file) { return std::filesystem::path(file).filename(); }

}  // namespace

Baseline::Baseline(const std::string& path) : path_(path) {
  std::istringstream text(formats::read_file(path, max_baseline_bytes));
  formats::Place place{formats::Place::named(path).source, 0, 1};
  const auto limit_nesting = [&](int depth, auto /*event*/, const nlohmann::json& /*parsed*/) {
    if (depth > deepest_nesting) fail(place, "this nests deeper than anything that compare --json prints");
    return true;
  };
  for (std::string line; std::getline(text, line);) {
    ++place.line;
    if (line.find_first_not_of(" \t\r") == std::string::npos) continue;
    try {
      const nlohmann::json saved = nlohmann::json::parse(line, limit_nesting);
      Line entry{saved.at("file"), saved.at("device"), saved.at("outcome")};
      if (saved.at("outcome") == "completed") {
        entry.elapsed_ns = saved.at("elapsed_ns").get<double>();
        entry.high_ns = saved.at("elapsed_interval_ns").at(1);
      }
      const Key key(name_of_file(entry.file), saved.at("variant"));
      const auto [first, last] = lines_.equal_range(key);
      if (std::any_of(first, last, [&](const auto& earlier) { return earlier.second.file == entry.file; }))
        fail(place, "an earlier line has the same file and variant");
      lines_.emplace(key, entry);
    } catch (const nlohmann::json::exception& error) {
      fail(place, fmt::format("this is not a line that compare --json prints ({})", error.what()));
    }
  }
  if (lines_.empty()) throw InputError(path + " is empty; save a baseline with compare --json");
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
