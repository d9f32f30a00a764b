#pragma once

#include <tsl/robin_map.h>

#include <deque>
#include <functional>
#include <map>
#include <random>

#include "lesson.hpp"

namespace dagwright::check {

/// Visits every state, breadth first, so the first way that it finds to a fault is a shortest. It takes each
/// step from the cache, and has the real code run only where that has a gap.
class Exploration {
 public:
  /// Runs the execution, and returns whether the exploration may go on.
  using Teach = std::function<bool(Lesson& lesson)>;

  Exploration(bool may_put_off_ends, Teach teach)
      : may_put_off_ends_(may_put_off_ends), teach_(std::move(teach)) {}

  /// Expands one state. Returns false if none is left, a fault has ended it, or `Teach` has.
  bool advance();

  /// Whether every state has been expanded, and the program can end from each.
  bool is_exhaustive() const;

  std::uint64_t states() const { return numbers_.size(); }

  /// A shortest way to each kind of finding that it has met.
  const std::map<Finding::Kind, Choices>& faults() const { return faults_; }

 private:
  /// The choices that lead to the states, as a tree whose root is link 0.
  struct Link {
    std::uint32_t parent;
    std::uint32_t choice;
  };

  struct Unexpanded {
    State state;
    Survey survey;
    std::uint32_t link = 0;
    std::uint32_t depth = 0;
  };

  struct Halted {};

  /// Has a gap on the present way filled, if `look_up` meets one. Throws `Halted`.
  template <class LookUp>
  StepCache::Node known(const LookUp& look_up);
  void take(Action step);
  void branch(StepCache::Node node);
  void arrive();
  /// Returns whether it put a thread to sleep.
  bool survey_next(Survey& survey);
  void note_faults(const Survey& survey);
  void note(Finding::Kind kind);
  Choices present_way() const;

  bool may_put_off_ends_;
  Teach teach_;
  StepCache cache_;
  std::minstd_rand random_;

  Unexpanded present_;
  Choices since_present_;
  State next_;
  std::deque<Unexpanded> unexpanded_;
  std::vector<Link> links_{{0, 0}};
  tsl::robin_map<Digest, std::uint32_t, Digest::Hash>
      numbers_;                                ///< In order of discovery, and so of expansion.
  std::vector<std::uint32_t> successors_;      ///< Of the start, then of each state in turn.
  std::vector<std::size_t> first_successors_;  ///< Of each state.
  std::map<Finding::Kind, Choices> faults_;
  bool begun_ = false;
  bool halted_ = false;
};

}  // namespace dagwright::check
