// Greedy from the left: at each step, the periods tried are the distances to the next few steps of its shape.
// Running sums make each trial of a round take constant time, as in Karp and Rabin's string search.

#include "folding.hpp"

#include <algorithm>
#include <cstdlib>
#include <unordered_map>
#include <utility>

namespace dagwright::scenarios::writing {
namespace {

constexpr std::size_t periods_tried = 64;
constexpr Nanoseconds jitter_ns = 10'000;
/// A loop takes two lines of its own.
constexpr std::size_t fewest_steps_saved = 2;

struct Repetition {
  std::size_t period = 1;
  std::size_t rounds = 1;

  std::size_t steps_saved() const { return period * (rounds - 1); }
};

class RepetitionFinder {
 public:
  explicit RepetitionFinder(std::span<const FlatStep> steps)
      : steps_(steps), next_alike_(steps.size(), steps.size()) {
    constexpr std::uint64_t base = 0x9e3779b97f4a7c15;
    std::unordered_map<std::uint32_t, std::size_t> last_of_shape;
    sums_.reserve(steps.size() + 1);
    sums_.emplace_back();
    for (std::size_t index = 0; index < steps.size(); ++index) {
      const auto& [shape, amounts] = steps[index];
      const auto [last, is_first] = last_of_shape.try_emplace(shape, index);
      if (!is_first) next_alike_[std::exchange(last->second, index)] = index;
      const Sums before = sums_.back();
      sums_.push_back({before.hash * base + shape + 1, before.power * base, before.host_ns + amounts.work_ns,
                       before.device_ns + amounts.kernel_ns + amounts.stall_ns,
                       before.starved_ns + amounts.starved_ns});
    }
  }

  Repetition best_at(std::size_t first) const {
    Repetition best;
    std::size_t next = next_alike_[first];
    for (std::size_t tried = 0; tried < periods_tried && 2 * next - first <= steps_.size(); ++tried) {
      const Repetition found{next - first, rounds_of(first, next - first)};
      if (found.steps_saved() > best.steps_saved()) best = found;
      next = next_alike_[next];
    }
    const auto shapes = steps_.subspan(first, best.period * best.rounds);
    const bool hashes_told_the_truth =
        std::equal(shapes.begin() + static_cast<std::ptrdiff_t>(best.period), shapes.end(), shapes.begin(),
                   [](const FlatStep& one, const FlatStep& other) { return one.shape == other.shape; });
    return best.steps_saved() >= fewest_steps_saved && hashes_told_the_truth ? best : Repetition{};
  }

 private:
  struct Sums {
    std::uint64_t hash = 0;
    std::uint64_t power = 1;
    Nanoseconds host_ns = 0;
    Nanoseconds device_ns = 0;
    Nanoseconds starved_ns = 0;
  };

  Sums sums_of(std::size_t first, std::size_t count) const {
    const Sums& before = sums_[first];
    const Sums& after = sums_[first + count];
    return {after.hash - before.hash * sums_[count].power, 0, after.host_ns - before.host_ns,
            after.device_ns - before.device_ns, after.starved_ns - before.starved_ns};
  }

  /// The host's and the device's times may each differ by a quarter of a round. A round in which the device
  /// starves is kept apart from those in which it does not, since in their mean it might never starve.
  static bool resembles(const Sums& round, const Sums& earlier, Nanoseconds earlier_rounds) {
    const auto is_near = [&](Nanoseconds Sums::* time, Nanoseconds slack_ns) {
      return std::abs(round.*time - earlier.*time / earlier_rounds) <= slack_ns + jitter_ns;
    };
    const Nanoseconds length_ns = std::max(earlier.host_ns, earlier.device_ns) / earlier_rounds;
    const Nanoseconds starved_ns = std::min(round.starved_ns, earlier.starved_ns / earlier_rounds);
    return is_near(&Sums::host_ns, length_ns / 4) && is_near(&Sums::device_ns, length_ns / 4) &&
           is_near(&Sums::starved_ns, length_ns / 50 + starved_ns);
  }

  /// Whether the host's time falls on about the same steps as in the round before, judged at a few of them.
  bool keeps_step(std::size_t first, std::size_t period) const {
    constexpr std::size_t checks = 8;
    const Sums round = sums_of(first, period);
    const Nanoseconds slack_ns = std::max(round.host_ns, round.device_ns) / 4 + 2 * jitter_ns;
    for (std::size_t steps = 1; steps < period; steps += 1 + period / checks) {
      if (std::abs(sums_of(first, steps).host_ns - sums_of(first - period, steps).host_ns) > slack_ns)
        return false;
    }
    return true;
  }

  std::size_t rounds_of(std::size_t first, std::size_t period) const {
    const std::uint64_t hash = sums_of(first, period).hash;
    std::size_t rounds = 1;
    for (; first + (rounds + 1) * period <= steps_.size(); ++rounds) {
      const Sums round = sums_of(first + rounds * period, period);
      if (round.hash != hash || !keeps_step(first + rounds * period, period) ||
          !resembles(round, sums_of(first, rounds * period), static_cast<Nanoseconds>(rounds)))
        break;
    }
    return rounds;
  }

  std::span<const FlatStep> steps_;
  std::vector<std::size_t> next_alike_;
  std::vector<Sums> sums_;  ///< Over the steps before each position.
};

std::vector<FlatStep> mean_round(std::span<const FlatStep> steps, Repetition repetition) {
  const auto rounds = static_cast<std::int64_t>(repetition.rounds);
  std::vector<FlatStep> round(steps.begin(), steps.begin() + static_cast<std::ptrdiff_t>(repetition.period));
  for (const auto amount : {&Amounts::work_ns, &Amounts::kernel_ns, &Amounts::stall_ns, &Amounts::queries,
                            &Amounts::starved_ns}) {
    for (std::size_t index = repetition.period; index < repetition.period * repetition.rounds; ++index)
      round[index % repetition.period].amounts.*amount += steps[index].amounts.*amount;
    for (FlatStep& step : round) step.amounts.*amount = (step.amounts.*amount + rounds / 2) / rounds;
  }
  return round;
}

}  // namespace

std::vector<FoldedStep> fold(std::span<const FlatStep> steps) {
  const RepetitionFinder finder(steps);
  std::vector<FoldedStep> folded;
  for (std::size_t first = 0; first < steps.size();) {
    const Repetition repetition = finder.best_at(first);
    if (repetition.rounds == 1) {
      folded.push_back({steps[first]});
    } else {
      folded.push_back({{}, repetition.rounds, fold(mean_round(steps.subspan(first), repetition))});
    }
    first += repetition.period * repetition.rounds;
  }
  return folded;
}

}  // namespace dagwright::scenarios::writing
