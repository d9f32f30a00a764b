#pragma once

#include <random>

#include "execution.hpp"
#include "step_cache.hpp"

namespace dagwright::check {

/// One execution for the cache to learn from. It goes to a state where the cache has a gap, and from there
/// takes whichever steps are new, since the exploration would soon ask for those too.
class Lesson final : public Strategy, public Recorder {
 public:
  /// `choices` lead to `state` in `depth` steps, and from there into the gap.
  Lesson(StepCache& cache, Choices choices, State state, std::uint64_t depth, std::minstd_rand& random)
      : cache_(cache),
        choices_(std::move(choices)),
        state_(std::move(state)),
        depth_(depth),
        random_(random) {}

  std::size_t pick(std::size_t options, std::span<const Action> steps) override;

  Interest interest(std::uint64_t step, Cells& cells) override;
  void record(Action action, const Footprint& footprint, Facts facts) override;

 private:
  StepCache& cache_;
  Choices choices_;
  std::size_t made_ = 0;
  State state_;
  std::uint64_t depth_;
  std::minstd_rand& random_;
  std::uint64_t steps_without_news_ = 0;
  Interest interest_ = Interest::not_yet;
};

}  // namespace dagwright::check
