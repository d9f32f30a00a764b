#include "depth_first.hpp"

#include "dagwright/error.hpp"

namespace dagwright::check {

std::size_t DepthFirst::pick(std::size_t options) {
  if (options == 1) return 0;
  if (coasting_) return coasting_choices_() % options;
  if (depth_ == trail_.size()) trail_.push_back({0, options});
  if (trail_[depth_].options != options) {
    throw InputError("the program did not repeat itself under the same schedule, so it cannot be searched");
  }
  return trail_[depth_++].taken;
}

bool DepthFirst::backtrack() {
  while (!trail_.empty() && ++trail_.back().taken == trail_.back().options) trail_.pop_back();
  depth_ = 0;
  coasting_ = false;
  return !trail_.empty();
}

}  // namespace dagwright::check
