#include "compare_output.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <functional>
#include <nlohmann/json.hpp>
#include <ranges>

#include "run_output.hpp"

namespace dagwright::cli {
namespace {

using studies::Ranking;
using studies::Trial;

struct Counter {
  std::string_view name;
  std::function<std::uint64_t(const scenarios::PlayResult&)> of;
};

/// Driver calls first, since they cost the most.
std::vector<Counter> all_counters() {
  std::vector<Counter> counters;
  counters.reserve(driver_call_names.size());
  for (std::size_t call = 0; call < driver_call_names.size(); ++call)
    counters.push_back(
        {driver_call_names[call], [call](const auto& play) { return play.driver_calls.values[call]; }});
  for (std::size_t work = 0; work < work_names.size(); ++work)
    counters.push_back({work_names[work], [work](const auto& play) { return play.counters.values[work]; }});
  return counters;
}

double per_command(const Trial& trial, double amount) {
  return amount / static_cast<double>(std::max<std::uint64_t>(trial.result.play.commands, 1));
}
double per_command(const Trial& trial, const Counter& counter) {
  return per_command(trial, static_cast<double>(counter.of(trial.result.play)));
}

/// Those that differ most, for each command, from one trial to another.
std::vector<Counter> telling_counters(const Ranking& trials) {
  constexpr std::size_t most_shown = 6;
  constexpr double least_spread = 0.02;
  constexpr double weight_of_a_driver_call = 100;
  const std::vector<Counter> counters = all_counters();
  std::vector<std::pair<double, std::size_t>> weights;
  for (std::size_t index = 0; index < counters.size(); ++index) {
    std::vector<double> values;
    for (const Trial& trial : trials) {
      if (trial.completed()) values.push_back(per_command(trial, counters[index]));
    }
    const auto [least, most] = std::ranges::minmax_element(values);
    if (!values.empty() && *most - *least >= least_spread)
      weights.emplace_back(
          (*most - *least) * (index < driver_call_names.size() ? weight_of_a_driver_call : 1), index);
  }
  std::ranges::sort(std::views::reverse(weights));
  std::vector<Counter> telling;
  for (std::size_t place = 0; place < std::min(weights.size(), most_shown); ++place)
    telling.push_back(counters[weights[place].second]);
  return telling;
}

bool differs_within(const Ranking& trials, std::size_t axis) {
  return std::ranges::any_of(
      trials, [&](const Trial& trial) { return trial.variant[axis] != trials.front().variant[axis]; });
}

std::string ratio_text(const Trial& trial, bool is_fastest) {
  const studies::Estimate ratio = trial.ratio.value();
  if (is_fastest || trial.result.device.simulated) return fmt::format("{:.3f}", ratio.median);
  return fmt::format("{:.3f} ({:.3f} to {:.3f}){}", ratio.median, ratio.low, ratio.high,
                     trial.within_noise ? " ~" : "");
}

std::string standing_text(const studies::Baseline::Standing& standing) {
  const std::string change = standing.change ? fmt::format("{:+.1f}%", 100 * *standing.change) : "-";
  return standing.is_new ? "new" : change + (standing.regression.empty() ? "" : " FAILS");
}

std::vector<std::string> figures_of(const Trial& trial, bool is_fastest,
                                    const std::vector<Counter>& counters) {
  if (!trial.completed()) return {std::string(name_of(trial.result.outcome))};
  const scenarios::PlayResult& play = trial.result.play;
  const auto elapsed_ns = static_cast<double>(play.elapsed_ns);
  std::vector<std::string> cells{readable_time(elapsed_ns), ratio_text(trial, is_fastest),
                                 readable_time(per_command(trial, elapsed_ns)),
                                 readable_time(per_command(trial, static_cast<double>(play.host.submit_ns)))};
  for (const Counter& counter : counters) {
    const double value = per_command(trial, counter);
    cells.push_back(value < 100 ? fmt::format("{:.2f}", value)
                                : readable_count(static_cast<std::uint64_t>(value)));
  }
  return cells;
}

/// A spreadsheet would take a cell that begins like a formula for one, quoted or not.
std::string csv_text(std::string text) {
  const bool is_number = text.size() > 1 && text.find_first_not_of("0123456789.", 1) == std::string::npos;
  if (text.find_first_of("=+-@\t\r") == 0 && !(is_number && text[0] == '-')) text.insert(0, "'");
  return text.find_first_of(",\"\r\n") == std::string::npos
             ? text
             : '"' + boost::replace_all_copy(text, "\"", "\"\"") + '"';
}

}  // namespace

std::string name_of(const Trial& trial) {
  std::string name = trial.scenario->file;
  for (const auto& [key, value] : trial.variant) name += fmt::format(", {}={}", key, value);
  return name;
}

void print_ranking(const Judged& ranking) {
  const Ranking& trials = ranking.trials;
  const Trial& first = trials.front();
  std::string heading =
      first.scenario->file + " on " + device_text(first.machine.device, first.result.device);
  std::vector<std::size_t> axes;
  std::vector<std::vector<std::string>> rows{{"  rank"}};
  for (std::size_t axis = 0; axis < first.variant.size(); ++axis) {
    const auto& [key, value] = first.variant[axis];
    if (differs_within(trials, axis)) {
      axes.push_back(axis);
      rows[0].push_back(key);
    } else {
      heading += fmt::format(", {}={}", key, value);
    }
  }
  if (!ranking.standings.empty()) rows[0].emplace_back("baseline");
  rows[0].insert(rows[0].end(), {"time", "ratio", "| a command:", "submitting"});
  const std::vector<Counter> counters = telling_counters(trials);
  for (const Counter& counter : counters) rows[0].emplace_back(counter.name);

  for (std::size_t place = 0; place < trials.size(); ++place) {
    std::vector<std::string>& row =
        rows.emplace_back(1, trials[place].completed() ? fmt::format("  {}", place + 1) : "  -");
    for (const std::size_t axis : axes) row.push_back(trials[place].variant[axis].second);
    if (!ranking.standings.empty()) row.push_back(standing_text(ranking.standings[place]));
    const std::vector<std::string> figures = figures_of(trials[place], place == 0, counters);
    row.insert(row.end(), figures.begin(), figures.end());
    if (trials[place].completed()) row[row.size() - figures.size() + 2].insert(0, "| ");
  }
  fmt::print("{}\n", heading);
  print_table(rows);
  if (first.result.device.simulated || !first.completed()) return;
  const bool is_confident = first.rounds_ns.size() >= studies::fewest_samples_for_confidence;
  fmt::print("  Medians of {}, with {}. ~ marks a difference from the row above that may be noise.\n",
             counted(first.rounds_ns.size(), "interleaved round", "interleaved rounds"),
             is_confident ? "95% confidence intervals" : "their range: too few for confidence");
}

Json ranking_json(const Judged& ranking) {
  Json objects = Json::array();
  for (std::size_t place = 0; place < ranking.trials.size(); ++place) {
    const Trial& trial = ranking.trials[place];
    Json object = run_json({*trial.scenario, trial.machine}, trial.result);
    object["variant"] = Json::object();
    for (const auto& [key, value] : trial.variant) object["variant"][key] = value;
    object["rank"] = object["ratio"] = nullptr;
    if (trial.ratio) {
      const studies::Estimate time = studies::estimate(trial.rounds_ns);
      object.update(
          {{"rank", place + 1},
           {"ratio", trial.ratio->median},
           {"ratio_interval", {trial.ratio->low, trial.ratio->high}},
           {"elapsed_interval_ns", {static_cast<Nanoseconds>(time.low), static_cast<Nanoseconds>(time.high)}},
           {"within_noise", trial.within_noise}});
    }
    if (!ranking.standings.empty()) {
      const studies::Baseline::Standing& standing = ranking.standings[place];
      object["baseline_change"] = standing.change ? Json(*standing.change) : Json();
      object["regressed"] = !standing.regression.empty();
    }
    objects.push_back(std::move(object));
  }
  return objects;
}

std::string rankings_csv(const std::vector<Judged>& rankings) {
  const std::vector<Counter> counters = all_counters();
  std::string text = "file";
  for (const auto& [key, value] : rankings.empty() ? studies::Variant{} : rankings[0].trials[0].variant)
    text += "," + csv_text(key);
  text += ",outcome,rank,ratio,ratio_low,ratio_high,within_noise,commands,elapsed_ns,submit_ns,checksum";
  constexpr std::size_t figures = 9;
  for (const Counter& counter : counters) text += fmt::format(",{}", counter.name);
  for (const Judged& ranking : rankings) {
    std::size_t rank = 0;
    for (const Trial& trial : ranking.trials) {
      text += "\n" + csv_text(trial.scenario->file);
      for (const auto& [key, value] : trial.variant) text += "," + csv_text(value);
      text += fmt::format(",{}", name_of(trial.result.outcome));
      if (!trial.ratio) {
        text.append(figures + counters.size(), ',');
        continue;
      }
      const scenarios::PlayResult& play = trial.result.play;
      text +=
          fmt::format(",{},{:.4f},{:.4f},{:.4f},{},{},{},{},{}", ++rank, trial.ratio->median,
                      trial.ratio->low, trial.ratio->high, trial.within_noise, play.commands, play.elapsed_ns,
                      play.host.submit_ns, play.checksum ? fmt::format("0x{:016x}", *play.checksum) : "");
      for (const Counter& counter : counters) text += fmt::format(",{}", counter.of(play));
    }
  }
  return text + "\n";
}

}  // namespace dagwright::cli
