// PCT: Burckhardt, Kothari, Musuvathi and Nagarakatte, "A Randomized Scheduler with Probabilistic Guarantees
// of Finding Bugs", ASPLOS 2010. The actor with the highest random priority always moves, and at a few random
// steps the mover drops below all the others.

#include <algorithm>
#include <random>
#include <unordered_map>

#include "strategy.hpp"

namespace dagwright::check {
namespace {

constexpr std::uint64_t most_priority_changes = 4;

class PrioritySampling final : public Series {
 public:
  explicit PrioritySampling(std::uint64_t seed) : random_(seed) {}

  bool begin() override {
    priorities_.clear();
    change_steps_.resize(random_() % (most_priority_changes + 1));
    longest_ = std::max(longest_, steps_);
    for (std::uint64_t& step : change_steps_) step = random_() % longest_;
    steps_ = 0;
    lowest_ = 0;
    return true;
  }

  std::size_t pick(std::size_t options, std::span<const Action> steps) override {
    if (steps.empty()) return random_() % options;
    const auto mover = std::ranges::max_element(steps, [&](Action one, Action other) {
      return priority_of(one.subject) < priority_of(other.subject);
    });
    if (std::ranges::contains(change_steps_, steps_++)) priorities_[mover->subject] = --lowest_;
    return static_cast<std::size_t>(mover - steps.begin());
  }

 private:
  std::int64_t priority_of(std::uint64_t actor) {
    const auto [known, is_new] = priorities_.try_emplace(actor);
    if (is_new) known->second = static_cast<std::int64_t>(random_() >> 1);
    return known->second;
  }

  std::mt19937_64 random_;
  std::unordered_map<std::uint64_t, std::int64_t> priorities_;
  std::vector<std::uint64_t> change_steps_;
  std::uint64_t steps_ = 0;
  std::uint64_t longest_ = 1;
  std::int64_t lowest_ = 0;
};

}  // namespace

std::unique_ptr<Series> priority_sampling(std::uint64_t seed) {
  return std::make_unique<PrioritySampling>(seed);
}

}  // namespace dagwright::check
