#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <map>
#include <tuple>
#include <utility>
#include <vector>

#include "dagwright/error.hpp"
#include "dagwright/scheduling/backend.hpp"
#include "dagwright/scheduling/placement.hpp"

namespace dagwright {

/// Counted from 1. It is the `sequence` of a node's `Completion`.
enum class NodeId : std::uint64_t { none = 0 };

/// The nodes of a graph that are not known to be complete, so that an id which is absent stands for a command
/// that is. A `Node` has an `std::optional<Position> position`, which is set when the driver has it.
template <class Node>
class LiveNodes {
 public:
  /// References stay valid until their node is erased.
  std::pair<NodeId, Node&> add(Node node) {
    const NodeId id{++added_};
    Node& added = nodes_.emplace_hint(nodes_.end(), id, std::move(node))->second;
    newest_.push_back(&added);
    while (newest_.front() == nullptr || newest_.size() > most_indexed) newest_.pop_front();
    return {id, added};
  }

  Node* find(NodeId id) {
    if (Node** const entry = entry_of(id)) return *entry;
    if (nodes_.empty() || id < nodes_.begin()->first) return nullptr;
    const auto found = nodes_.find(id);
    return found == nodes_.end() ? nullptr : &found->second;
  }
  const Node* find(NodeId id) const { return const_cast<LiveNodes*>(this)->find(id); }
  Node& at(NodeId id) {
    Node* const node = find(id);
    return node != nullptr ? *node : nodes_.at(id);
  }
  Node& at(Position position) { return at(lanes_[index_of(position.lane)].nodes.at(position.sequence)); }
  /// Oldest first.
  const std::map<NodeId, Node>& all() const { return nodes_; }

  /// For a node that has no position.
  void erase(NodeId id) {
    if (Node** const entry = entry_of(id)) *entry = nullptr;
    nodes_.erase(id);
  }

  /// Throws `InputError` if this graph cannot have given out the completion.
  NodeId named_by(Completion completion) const {
    if (completion.sequence > added_) throw InputError("the event belongs to another runtime");
    return NodeId{completion.sequence};
  }

  void note_issued(NodeId id, const Issued& issued) {
    const auto [lane, sequence] = issued.position;
    at(id).position = issued.position;
    if (index_of(lane) >= lanes_.size()) lanes_.resize(index_of(lane) + 1);
    lanes_[index_of(lane)].nodes[sequence] = id;
    lanes_[index_of(lane)].last_used = ++issued_;
    complete({lane, issued.lane_completed});
  }

  /// Erases the lane's nodes up to the position.
  void complete(Position position) {
    if (index_of(position.lane) >= lanes_.size()) return;
    auto& on_lane = lanes_[index_of(position.lane)].nodes;
    for (; !on_lane.empty() && on_lane.begin()->first <= position.sequence; on_lane.erase(on_lane.begin()))
      erase(on_lane.begin()->second);
  }

  /// The last node of each of the lanes that has one.
  std::vector<NodeId> tails(LaneRange lanes) const {
    std::vector<NodeId> last;
    for (std::size_t lane = lanes.first;
         lane < std::min<std::size_t>(lanes.first + lanes.count, lanes_.size()); ++lane) {
      if (!lanes_[lane].nodes.empty()) last.push_back(lanes_[lane].nodes.rbegin()->second);
    }
    return last;
  }

  /// What a placement is to see of the lanes, but for their `usage`.
  std::vector<LaneView> views(LaneRange lanes, const std::vector<Position>& dependencies) const {
    std::vector<LaneView> seen(lanes.count, LaneView{.idle = true});
    for (std::size_t index = 0; index < lanes.count && lanes.first + index < lanes_.size(); ++index) {
      const Lane& lane = lanes_[lanes.first + index];
      seen[index] = {.idle = lane.nodes.empty(), .last_used = lane.last_used};
      for (const Position dependency : dependencies) {
        if (dependency.lane != lanes[index]) continue;
        ++seen[index].dependencies;
        seen[index].ends_in_dependency |= lane.nodes.rbegin()->first == dependency.sequence;
      }
    }
    return seen;
  }

  auto fields() const { return std::tie(nodes_, lanes_, added_); }

 private:
  static constexpr std::size_t most_indexed = 1 << 20;

  Node** entry_of(NodeId id) {
    const std::uint64_t age = added_ - index_of(id);
    return age < newest_.size() ? &newest_[newest_.size() - 1 - age] : nullptr;
  }

  struct Lane {
    std::map<std::uint64_t, NodeId> nodes;  ///< By sequence.
    std::uint64_t last_used = 0;

    auto fields() const { return std::tie(last_used); }
  };

  std::map<NodeId, Node> nodes_;
  /// By id, so that following an edge costs the same in any backlog, as following upstream's pointers does.
  std::deque<Node*> newest_;
  std::vector<Lane> lanes_;
  std::uint64_t added_ = 0;
  std::uint64_t issued_ = 0;
};

}  // namespace dagwright
