#pragma once

#include <cstddef>
#include <cstdint>
#include <random>
#include <unordered_set>
#include <vector>

#include "dagwright/rules/digest.hpp"

namespace dagwright::check {

using rules::Digest;

/// Depth-first search over choices, backtracking by replay.
///
/// An execution replays a prefix, explores from there, and coasts to its end once it meets a state that has
/// been seen. Coasting, rather than stopping, lets the program free its memory.
class DepthFirst {
 public:
  /// Returns an index below `options`.
  std::size_t pick(std::size_t options);

  /// Whether the execution is past its prefix and not yet coasting. Only then is `visit` called.
  bool exploring() const { return !coasting_ && depth_ >= trail_.size(); }
  bool coasting() const { return coasting_; }
  void visit(const Digest& state) { coasting_ = !visited_.insert(state).second; }

  /// Prepares the next execution, and returns whether there is one.
  bool backtrack();

  std::uint64_t states() const { return visited_.size(); }

 private:
  struct Choice {
    std::size_t taken;
    std::size_t options;
  };

  std::vector<Choice> trail_;
  std::size_t depth_ = 0;
  bool coasting_ = false;
  std::unordered_set<Digest, Digest::Hash> visited_;
  std::minstd_rand coasting_choices_{1};
};

}  // namespace dagwright::check
