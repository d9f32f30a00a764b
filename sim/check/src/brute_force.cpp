#include <utility>
#include <vector>

#include "strategy.hpp"

namespace dagwright::check {
namespace {

/// Depth first, backtracking by replay.
class BruteForce final : public Series {
 public:
  bool begin() override {
    while (!trail_.empty() && ++trail_.back().taken == trail_.back().options) trail_.pop_back();
    depth_ = 0;
    return !std::exchange(begun_, true) || !trail_.empty();
  }

  std::size_t pick(std::size_t options, std::span<const Action> /*steps*/) override {
    if (depth_ == trail_.size()) {
      trail_.push_back({0, options});
      ++states_;
    }
    if (trail_[depth_].options != options) refuse_unrepeatable();
    return trail_[depth_++].taken;
  }

  std::uint64_t states() const override { return states_; }

 private:
  struct Choice {
    std::size_t taken;
    std::size_t options;
  };

  bool begun_ = false;
  std::vector<Choice> trail_;
  std::size_t depth_ = 0;
  std::uint64_t states_ = 0;
};

}  // namespace

std::unique_ptr<Series> brute_force() { return std::make_unique<BruteForce>(); }

}  // namespace dagwright::check
