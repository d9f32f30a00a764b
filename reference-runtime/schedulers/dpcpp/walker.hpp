#pragma once

#include <cstdint>
#include <optional>
#include <tuple>
#include <vector>

#include "graph.hpp"

namespace dagwright::dpcpp {

/// What the pool is given for a host task or a connection.
struct HostJob {
  NodeId node{};
  CommandId command{};
  QueueId queue{};
  HostTask task;
  std::vector<NodeId> events;  ///< It waits for these first, and keeps its thread meanwhile.

  auto fields() const { return std::tie(node, command, queue, events); }
};

/// What a walk needs done before it can go on. With none of these it is over, or has to wait until
/// `can_go_on`.
struct Errand {
  std::optional<NodeId> awaited;     ///< Wait for this event, on this thread, with the graph lock held.
  std::optional<Dispatch> dispatch;  ///< Then `issued`.
  std::optional<HostJob> job;        ///< Post it, then `posted`.

  auto fields() const { return std::tie(awaited, dispatch, job); }
};

/// Enqueues a command after its dependencies. Upstream recurses; this keeps its stack in a vector, so that a
/// long chain cannot overflow a thread's, and so that the graph's data can be unlocked for an errand.
class Walker {
 public:
  /// A blocking walk waits where another gives up.
  Walker(NodeId root, bool blocking) : root_(root), blocking_(blocking) {}

  Errand advance(Graph& graph);
  bool is_over() const { return begun_ && stack_.empty(); }
  bool can_go_on(const Graph& graph) const;

  void issued(Graph& graph, const Issued& issued);
  void posted(Graph& graph);

  auto fields() const { return std::tie(root_, blocking_, begun_, stack_); }

 private:
  struct Frame {
    NodeId node;
    std::uint32_t edges_tried = 0;
    bool met_blocked = false;
    bool claimed = false;  ///< This walk holds the command's enqueue mutex.

    auto fields() const { return std::tie(node, edges_tried, met_blocked, claimed); }
  };

  void enter(Graph& graph, NodeId id);
  std::optional<NodeId> next_edge(const Graph& graph, const Node& node);
  /// Returns nothing once the command is done with.
  std::optional<Errand> commit(Graph& graph, Node& node);
  void leave(Graph& graph, bool enqueued);
  bool passes_gate(Graph& graph, NodeId id) const;

  NodeId root_;
  bool blocking_;
  bool begun_ = false;
  std::vector<Frame> stack_;
};

}  // namespace dagwright::dpcpp
