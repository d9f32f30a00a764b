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
      Line entry{saved.at("device")};
      if (saved.at("outcome") == "completed") {
        entry.elapsed_ns = saved.at("elapsed_ns").get<double>();
        entry.high_ns = saved.at("elapsed_interval_ns").at(1);
      }
      if (!lines_.emplace(Key(name_of_file(saved.at("file")), saved.at("variant")), entry).second)
        fail(place, "an earlier line has the same variant of a file of this name");
    } catch (const nlohmann::json::exception& error) {
      fail(place, fmt::format("this is not a line that compare --json prints ({})", error.what()));
    }
  }
  if (lines_.empty()) throw InputError(path + " is empty; save a baseline with compare --json");
}

Baseline::Standing Baseline::judge(const Trial& trial, double tolerance) const {
  const auto found =
      lines_.find({name_of_file(trial.scenario->file), {trial.variant.begin(), trial.variant.end()}});
  if (found == lines_.end()) return {.is_new = true};
  const Line& saved = found->second;
  if (saved.device != trial.machine.device) {
    throw InputError(fmt::format("{} was saved on {}, not on {}", path_, formats::quoted(saved.device),
                                 trial.machine.device));
  }
  if (!saved.elapsed_ns) return {};
  if (!trial.completed())
    return {.regression = fmt::format("it completed, and is now {}", name_of(trial.result.outcome))};
  const Estimate now = estimate(trial.rounds_ns);
  Standing standing{.change = std::max(now.median, 1.0) / std::max(*saved.elapsed_ns, 1.0) - 1};
  if (now.low > saved.high_ns && *standing.change > tolerance)
    standing.regression =
        fmt::format("it is {:.1f}% slower, past the limit of {:g}%", 100 * *standing.change, 100 * tolerance);
  return standing;
}

}  // namespace dagwright::studies
