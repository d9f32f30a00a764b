#include <random>
#include <unordered_set>
#include <utility>

#include "dagwright/error.hpp"
#include "strategy.hpp"

namespace dagwright::check {
namespace {

class DepthFirst final : public Strategy {
 public:
  explicit DepthFirst(bool merge_states) : merge_states_(merge_states) {}

  bool begin() override {
    while (!trail_.empty() && ++trail_.back().taken == trail_.back().options) trail_.pop_back();
    depth_ = 0;
    phase_ = trail_.empty() ? Phase::exploring : Phase::replaying;
    return !std::exchange(begun_, true) || !trail_.empty();
  }

  std::size_t pick(std::size_t options, std::span<const std::uint64_t> /*actors*/) override {
    if (phase_ == Phase::coasting) return fair_choices_() % options;
    if (depth_ == trail_.size()) trail_.push_back({0, options});
    if (trail_[depth_].options != options) {
      throw InputError("the program did not repeat itself under the same schedule, so it cannot be searched");
    }
    if (++depth_ == trail_.size()) phase_ = Phase::exploring;
    return trail_[depth_ - 1].taken;
  }

  void visit(const Digest& state) override {
    if (!merge_states_ || visited_.insert(state).second) {
      ++states_;
    } else {
      phase_ = Phase::coasting;
    }
  }

 private:
  struct Choice {
    std::size_t taken;
    std::size_t options;
  };

  bool merge_states_;
  bool begun_ = false;
  std::vector<Choice> trail_;
  std::size_t depth_ = 0;
  std::unordered_set<Digest, Digest::Hash> visited_;
  std::minstd_rand fair_choices_;
};

}  // namespace

std::unique_ptr<Strategy> depth_first(bool merge_states) {
  return std::make_unique<DepthFirst>(merge_states);
}

}  // namespace dagwright::check
