#include "node_table.hpp"

#include <algorithm>
#include <bit>

namespace dagwright::native {

Node& NodeTable::add(std::uint64_t sequence) {
  if (free_slots_.empty()) {
    free_slots_.push_back(static_cast<std::uint32_t>(slots_.size()));
    slots_.emplace_back();
  }
  Node& node = slots_[free_slots_.back()];
  node.self = {sequence, node_timeline, free_slots_.back()};
  free_slots_.pop_back();
  return node;
}

void NodeTable::remove(Node& node) {
  meter_.charge(Work::retire);
  free_slots_.push_back(node.self.slot);
  node.self = {};
  node.awaited = false;
  node.placed = {};
  node.waits.clear();
  node.dependants.clear();
}

void NodeTable::add_to(Frontier& frontier, Completion completion) {
  constexpr std::size_t worth_pruning = 8;
  auto& nodes = frontier.nodes;
  if (is_node(completion) && nodes.size() >= worth_pruning && std::has_single_bit(nodes.size())) {
    // Pruning only when half would go means that the list doubles or halves between two scans.
    meter_.charge(Work::list_scan, nodes.size());
    const auto pending = [&](Completion node) { return is_node(resolve(node)); };
    if (2 * static_cast<std::size_t>(std::count_if(nodes.begin(), nodes.end(), pending)) <= nodes.size()) {
      Frontier pruned{frontier.positions, {}};
      for (const Completion node : nodes) pruned.add(resolve(node));
      frontier = std::move(pruned);
    }
  }
  frontier.add(completion);
}

void NodeTable::write_state(StateWriter& writer) const {
  std::vector<const Node*> live;
  for (const Node& node : slots_) {
    if (node.self.sequence != 0) live.push_back(&node);
  }
  std::sort(live.begin(), live.end(),
            [](const Node* one, const Node* other) { return one->self.sequence < other->self.sequence; });
  writer(live.size());
  for (const Node* const node : live) writer(*node);
}

}  // namespace dagwright::native
