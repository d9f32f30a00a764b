#pragma once

#include <algorithm>
#include <cstdint>
#include <tuple>

#include "dagwright/ids.hpp"
#include "dagwright/scheduling/positions.hpp"
#include "dagwright/small_vector.hpp"

namespace dagwright::native {

// A command that can go to a lane at once is named by its position, and leaves no trace in the graph. Only
// one that has to wait for the host, or runs on it, is a node.

inline constexpr std::uint32_t node_timeline = UINT32_MAX;

/// The lanes among which a command may be placed: one for an in-order queue.
enum class LaneGroupId : std::uint32_t {};

inline bool is_node(Completion completion) { return completion.timeline == node_timeline; }
inline Completion completion_of(Position position) {
  return {position.sequence, static_cast<std::uint32_t>(position.lane)};
}
inline Position position_of(Completion completion) {
  return {LaneId{completion.timeline}, completion.sequence};
}

/// A set of commands to follow or to wait for.
struct Frontier {
  Positions positions;
  SmallVector<Completion, 1> nodes;

  void add(Completion completion) {
    if (completion.sequence == 0) return;
    if (!is_node(completion)) {
      positions.add(position_of(completion));
    } else if (nodes.empty() || nodes.back() != completion) {
      nodes.push_back(completion);
    }
  }

  void add(const Frontier& other) {
    for (const Position position : other.positions) positions.add(position);
    for (const Completion node : other.nodes) nodes.push_back(node);
  }

  bool empty() const { return positions.empty() && nodes.empty(); }

  /// The newest node, since the older ones have usually finished by then and wake nobody; else a position.
  Completion last() const { return nodes.empty() ? completion_of(*(positions.end() - 1)) : nodes.back(); }
  void drop_last() { nodes.empty() ? positions.pop_back() : nodes.pop_back(); }

  void clear() {
    positions.clear();
    nodes.clear();
  }

  auto fields() const { return std::tie(positions, nodes); }
};

}  // namespace dagwright::native
