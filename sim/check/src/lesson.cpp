#include "lesson.hpp"

namespace dagwright::check {
namespace {

/// After this many familiar steps in a row, the rest of the execution is run without being recorded.
constexpr std::uint64_t patience_steps = 8;

}  // namespace

std::size_t Lesson::pick(std::size_t options, std::span<const Action> steps) {
  if (made_ < choices_.size()) {
    if (choices_[made_] >= options) refuse_unrepeatable();
    return choices_[made_++];
  }
  // Chance makes the schedule fair, so that the execution ends.
  const std::size_t first = random_() % options;
  for (std::size_t tried = 0; interest_ == Interest::now && tried < steps.size(); ++tried) {
    const std::size_t option = (first + tried) % options;
    if (!cache_.follow(steps[option], state_)) return option;
  }
  return first;
}

Recorder::Interest Lesson::interest(std::uint64_t step, Cells& cells) {
  if (step == depth_) {
    if (!cache_.matches(state_, cells.values())) refuse_unrepeatable();
    interest_ = Interest::now;
  }
  if (interest_ == Interest::now && ++steps_without_news_ > patience_steps) interest_ = Interest::no_more;
  return interest_;
}

void Lesson::record(Action action, const Footprint& footprint, Facts facts) {
  if (cache_.learn(action, footprint, facts, state_)) steps_without_news_ = 0;
}

}  // namespace dagwright::check
