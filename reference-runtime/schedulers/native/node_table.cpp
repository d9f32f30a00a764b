#include "node_table.hpp"

#include <algorithm>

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

Node& NodeTable::adopt(std::uint64_t sequence) { return *(adopted_[sequence] = &add(sequence)); }

Node* NodeTable::find_adopted(std::uint64_t sequence) {
  const auto adopted = adopted_.find(sequence);
  return adopted != adopted_.end() ? adopted->second : nullptr;
}

void NodeTable::remove(Node& node) {
  if (!adopted_.empty()) adopted_.erase(node.self.sequence);
  meter_.charge(Work::retire);
  free_slots_.push_back(node.self.slot);
  node.self = {};
  node.awaited = false;
  node.placed = {};
  node.waits.clear();
  node.dependants.clear();
}

void NodeTable::prune(Frontier& frontier) {
  // Pruning only when half would go means that the list doubles or halves between two scans.
  auto& nodes = frontier.nodes;
  meter_.charge(Work::list_scan, nodes.size());
  const auto pending = [&](Completion node) { return is_node(resolve(node)); };
  if (2 * static_cast<std::size_t>(std::count_if(nodes.begin(), nodes.end(), pending)) > nodes.size()) return;
  std::size_t kept = 0;
  for (const Completion node : nodes) {
    const Completion resolved = resolve(node);
    if (is_node(resolved)) {
      nodes[kept++] = node;
    } else if (resolved.sequence != 0) {
      frontier.positions.add(position_of(resolved));
    }
  }
  nodes.truncate(kept);
}

void NodeTable::write_state(StateWriter& writer) const {
  std::vector<const Node*> live;
  for (const Node& node : slots_) {
    if (node.self.sequence != 0) live.push_back(&node);
  }
  std::ranges::sort(
      live, [](const Node* one, const Node* other) { return one->self.sequence < other->self.sequence; });
  writer(first_deferred_, live.size());
  for (const Node* const node : live) writer(*node);
}

}  // namespace dagwright::native
