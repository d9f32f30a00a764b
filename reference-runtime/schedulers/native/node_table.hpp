#pragma once

#include <bit>
#include <cstdint>
#include <deque>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "dagwright/command.hpp"
#include "dagwright/scheduling/buffer_storage.hpp"
#include "dagwright/seams/platform.hpp"
#include "frontier.hpp"

namespace dagwright::native {

/// A command, or a move of data, apart from its dependencies and its operation.
struct Task {
  CommandId command{};
  QueueId queue{};
  LaneGroupId lanes{};
  Location location{};
  bool event_wanted = false;
  bool blocks_issuer = false;   ///< The driver would hold its caller until the dependencies are complete.
  std::uint64_t footprint = 0;  ///< A hash of its accesses; 0 if it has none.

  auto fields() const {
    return std::tie(command, queue, lanes, location, event_wanted, blocks_issuer, footprint);
  }
};

struct Node {
  Completion self;  ///< Its sequence is 0 while the slot is free.
  Task task;
  Operation operation;
  std::uint32_t blockers = 0;
  bool awaited = false;  ///< A thread waits for its next step.
  Position placed;       ///< Its sequence is 0 until the node has a lane.
  Positions waits;       ///< The dependencies that the device will see to.
  SmallVector<Completion, 1> dependants;

  auto fields() const {
    return std::tie(self, task, operation, blockers, awaited, placed, waits, dependants);
  }
};

/// The nodes that are not yet known to be complete. References stay valid until the node is removed.
class NodeTable {
 public:
  explicit NodeTable(Meter& meter) : meter_(meter) {}

  /// `sequence` must be new.
  Node& add(std::uint64_t sequence);
  void remove(Node& node);
  std::size_t size() const { return slots_.size() - free_slots_.size(); }

  // Members of the convoy have names, but no nodes unless they are adopted.
  static constexpr std::uint64_t none_deferred = UINT64_MAX;
  static Completion deferred_name(std::uint64_t sequence) { return {sequence, node_timeline, no_slot}; }
  void defer_from(std::uint64_t sequence) { first_deferred_ = sequence; }
  bool is_deferred(Completion node) const { return node.sequence >= first_deferred_; }
  Node& adopt(std::uint64_t sequence);

  /// Null once the node has been removed.
  Node* find(Completion node) {
    if (node.slot == no_slot) return adopted_.empty() ? nullptr : find_adopted(node.sequence);
    return node.slot < slots_.size() && slots_[node.slot].self == node ? &slots_[node.slot] : nullptr;
  }
  const Node* find(Completion node) const { return const_cast<NodeTable*>(this)->find(node); }

  /// The best name for the command now: nothing if it is complete, its position if it has one.
  Completion resolve(Completion completion) const {
    if (!is_node(completion) || is_deferred(completion)) return completion;
    const Node* const node = find(completion);
    if (node == nullptr) return {};
    return node->placed.sequence != 0 ? completion_of(node->placed) : completion;
  }

  /// Adds to a long-lived frontier, and drops its finished nodes often enough to keep both its size and the
  /// time per addition in proportion.
  void add_to(Frontier& frontier, Completion completion) {
    constexpr std::size_t worth_pruning = 8;
    const std::size_t known = frontier.nodes.size();
    if (known >= worth_pruning && std::has_single_bit(known) && is_node(completion)) prune(frontier);
    frontier.add(completion);
  }

  void write_state(StateWriter& writer) const;

 private:
  static constexpr std::uint32_t no_slot = UINT32_MAX;

  Node* find_adopted(std::uint64_t sequence);
  void prune(Frontier& frontier);

  Meter& meter_;
  std::uint64_t first_deferred_ = none_deferred;
  std::unordered_map<std::uint64_t, Node*> adopted_;
  std::deque<Node> slots_;
  std::vector<std::uint32_t> free_slots_;
};

}  // namespace dagwright::native
