#include <algorithm>
#include <random>
#include <unordered_set>

#include "strategy.hpp"

namespace dagwright::check {
namespace {

/// Each execution follows one path of the tree, adds the children of its end, and coasts from there.
class BreadthFirst final : public Strategy {
 public:
  bool begin() override {
    if (next_ == tree_.size()) return false;
    current_ = next_++;
    path_.clear();
    for (std::size_t node = current_; node != 0; node = tree_[node].parent)
      path_.push_back(tree_[node].choice);
    phase_ = Phase::exploring;
    return true;
  }

  std::size_t pick(std::size_t options, std::span<const std::uint64_t> /*actors*/) override {
    if (!path_.empty()) {
      const std::size_t choice = path_.back();
      path_.pop_back();
      return choice;
    }
    for (std::size_t choice = 0; phase_ == Phase::exploring && choice < options; ++choice)
      tree_.push_back({current_, choice});
    phase_ = Phase::coasting;
    return fair_choices_() % options;
  }

  void visit(const Digest& state) override {
    if (!path_.empty()) return;
    if (!visited_.insert(state).second) phase_ = Phase::coasting;
    states_ = visited_.size();
  }

 private:
  struct Node {
    std::size_t parent;
    std::size_t choice;
  };

  std::vector<Node> tree_{{0, 0}};
  std::size_t next_ = 0;
  std::size_t current_ = 0;
  std::vector<std::size_t> path_;  ///< What is left of it, last choice first.
  std::unordered_set<Digest, Digest::Hash> visited_;
  std::minstd_rand fair_choices_;
};

}  // namespace

std::unique_ptr<Strategy> breadth_first() { return std::make_unique<BreadthFirst>(); }

}  // namespace dagwright::check
