#pragma once

#include <optional>
#include <tuple>
#include <vector>

#include "graph.hpp"

namespace dagwright::dpcpp {

/// A command's node, and what its submitter is to do for it.
struct Added {
  Completion completion;
  std::vector<NodeId> earlier;  ///< Helpers to enqueue first or, for a bypass, events to wait for first.

  NodeId node() const { return NodeId{completion.sequence}; }
  auto fields() const { return std::tie(completion, earlier); }
};

/// Adds one command to the graph.
class GraphBuilder {
 public:
  /// Throws `InputError` if the command is not valid.
  GraphBuilder(const World& world, Graph& graph, Command& command);

  /// If the command can skip the graph: a node without edges, which the caller is to hand to the driver.
  std::optional<Added> try_bypass();

  /// Needs the graph lock, exclusively. For a host accessor it returns the empty command, which comes right
  /// after the command that updates the host.
  Added add();

 private:
  /// The modes of all the command's accesses to one buffer, merged.
  struct Requirement {
    BufferId buffer;
    bool writes;
    bool discards;
  };

  std::vector<Completion> events() const;
  bool is_safe(Completion event) const;
  NodeId add_command_node();
  std::vector<Requirement> requirements() const;

  void bring(const Requirement& requirement);
  void move(BufferId buffer, Location to, QueueId queue);
  /// Follows the leaves that conflict and takes their place.
  void use(NodeId user, BufferId buffer, bool writes, bool becomes_leaf = true);
  void push_leaf(NodeId leaf, BufferId buffer, Record::Leaves& leaves);
  void depend(NodeId user, NodeId dependency, std::optional<BufferId> through);
  NodeId connect(NodeId producer, std::optional<BufferId> through);
  NodeId add_empty_after(NodeId id, std::size_t edges);
  void block_leaves(NodeId host_task, const std::vector<Requirement>& required);
  NodeId hold_leaves(NodeId update_host, const Requirement& requirement);

  const World& world_;
  Graph& graph_;
  Command& command_;
  QueueState* queue_;  ///< Null for a host accessor.
  Location location_;
  bool is_barrier_;
  std::vector<NodeId> helpers_;
};

}  // namespace dagwright::dpcpp
