#pragma once

#include <tsl/robin_map.h>

#include <cstdint>
#include <optional>
#include <vector>

#include "cells.hpp"
#include "survey.hpp"

namespace dagwright::check {

/// The number of each cell's value. 0, or lying past the end, means that the cell does not exist.
using State = std::vector<std::uint32_t>;

/// What the real code has been seen to do. An action reads few cells, so one sighting predicts it in every
/// state that agrees on those, as in LTSmin's transition caching (Blom, van de Pol and Weber, "Bridging the
/// Gap between Enumerative and Symbolic Model Checkers", 2009), but with the cells found as it runs.
///
/// Each action has a decision tree, whose nodes read a cell or make a choice and whose leaves hold the
/// writes.
class StepCache {
 public:
  struct Node {
    enum class Kind : std::uint8_t { read, choice, leaf };

    Kind kind{};
    std::uint16_t writes = 0;
    std::uint32_t operand = 0;  ///< The cell, the number of options, or the facts.
    std::uint32_t index = 0;    ///< Of an inner node, its number; of a leaf, its first write.
  };

  struct Thread {
    std::uint64_t id;
    std::uint32_t cell;
    bool pooled;
    std::uint32_t asleep_cell;
  };

  // These two stop at a choice or a leaf, and return nothing where the real code has not been.
  std::optional<Node> follow(Action action, const State& state) const;
  std::optional<Node> follow(Node choice, std::uint32_t taken, const State& state) const {
    return descend(choice.index, taken, state);
  }

  /// Returns whether it wrote anything.
  bool apply(Node leaf, State& state) const;

  /// Adds what an action did in `state`, applies it, and returns whether it was new. Throws `InputError` if
  /// it contradicts an earlier sighting.
  bool learn(Action action, const Footprint& footprint, Facts facts, State& state);

  /// Whether every cell that the state has a value for has that value.
  bool matches(const State& state, const std::vector<CellValue>& values) const;

  /// The same for states that differ only in which pooled thread is which.
  Digest digest_of(const State& state);

  /// Every thread that some state has, in order of id.
  const std::vector<Thread>& threads() const { return threads_; }

 private:
  struct Write {
    std::uint32_t cell;
    std::uint32_t value;

    bool operator==(const Write&) const = default;
  };

  struct Scramble {
    std::size_t operator()(std::uint64_t key) const noexcept {
      return static_cast<std::size_t>(((key ^ key >> 29) * 0x9e3779b97f4a7c15) >> 32);
    }
  };

  static std::uint64_t key_of(std::uint32_t parent, std::uint32_t branch) {
    return std::uint64_t{parent} << 32 | branch;
  }
  static std::uint64_t key_of(CellName name) {
    const auto kind = name.kind == CellName::Kind::pooled_thread ? CellName::Kind::thread : name.kind;
    return name.id + (std::uint64_t{index_of(kind)} << 56);
  }

  std::optional<Node> descend(std::uint32_t parent, std::uint32_t branch, const State& state) const;
  /// Which branch of its kind's root the action is, if its thread is known.
  std::optional<std::uint32_t> branch_of(Action action) const;
  std::uint32_t cell_of(CellName name);
  std::uint32_t value_of(const Digest& digest);

  /// The nodes below this number are the roots, one for each kind of action.
  std::uint32_t inner_nodes_ = index_of(Action::Kind::device_status) + 1;
  tsl::robin_map<std::uint64_t, Node, Scramble> children_;
  std::vector<Write> writes_;
  tsl::robin_map<std::uint64_t, std::uint32_t, Scramble> cells_;
  tsl::robin_map<Digest, std::uint32_t, Digest::Hash> values_{{Digest{}, 0}};
  std::vector<Thread> threads_;
  std::vector<std::uint32_t> rolls_;
  State canonical_;  ///< Scratch.
};

}  // namespace dagwright::check
