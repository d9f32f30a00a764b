#include "rounds.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "dagwright/scenarios/player.hpp"
#include "dagwright/studies/statistics.hpp"

namespace dagwright::benchmarks {
namespace {

using studies::estimate;

void hold(const Contest& contest) {
  std::vector<Contender> all = contest.baselines;
  all.insert(all.end(), contest.ours.begin(), contest.ours.end());
  std::vector<std::vector<double>> times_ns(all.size());
  for (const Contender& contender : all) contender.run();
  for (std::size_t run = 0; run < contest.rounds * all.size(); ++run) {
    const std::size_t index = (run + run / all.size()) % all.size();
    times_ns[index].push_back(all[index].run());
  }
  const auto ours = times_ns.begin() + std::ssize(contest.baselines);
  const auto best = std::min_element(times_ns.begin(), ours, [](const auto& one, const auto& other) {
    return estimate(one).median < estimate(other).median;
  });
  for (auto times = ours; times != times_ns.end(); ++times) {
    std::vector<double> ratios(times->size());
    std::transform(times->begin(), times->end(), best->begin(), ratios.begin(), std::divides<>());
    const studies::Estimate ratio = estimate(ratios);
    fmt::print("{:38} {:9} {:9.0f}  {:24} {:9.0f}  {:.3f} ({:.3f} to {:.3f})  {:.3f}{}\n", contest.name,
               all[times - times_ns.begin()].name, estimate(*times).median / contest.items,
               all[best - times_ns.begin()].name, estimate(*best).median / contest.items, ratio.median,
               ratio.low, ratio.high, contest.target, ratio.median > contest.target ? " missed" : "");
  }
  std::fflush(stdout);
}

}  // namespace

Contender through_player(std::string name, Machine& machine, const std::string& policy,
                         const std::string& scenario, const formats::Overrides& params) {
  return {std::move(name), [=, &machine] {
            const scenarios::Scenario loaded = scenarios::load_scenario(scenario, params);
            machine.set_policy(policy);
            scenarios::PlayResult result;
            machine.run([&](Runtime& runtime) { result = play(loaded, runtime); });
            machine.set_policy("default");
            require(result.wrong_data.empty(), result.wrong_data.c_str());
            return static_cast<double>(result.elapsed_ns);
          }};
}

int hold(int count, char** words,
         const std::function<void(const std::function<void(const Contest&)>&)>& list_contests) {
  const std::span<char*> wanted(words + 1, words + count);
  try {
    fmt::print("{:38} {:9} {:>9}  {:24} {:>9}  {:22}  {}\n", "work", "through", "ns each", "baseline",
               "ns each", "ratio of times (95%)", "target");
    list_contests([&](const Contest& contest) {
      const auto names_it = [&](const char* word) { return contest.name.contains(word); };
      if (wanted.empty() || std::ranges::any_of(wanted, names_it)) hold(contest);
    });
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}

}  // namespace dagwright::benchmarks
