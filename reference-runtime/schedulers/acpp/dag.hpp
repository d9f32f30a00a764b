#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <tuple>
#include <vector>

#include "dagwright/scheduling/live_nodes.hpp"
#include "options.hpp"

namespace dagwright::acpp {

struct Node {
  enum class Kind : std::uint8_t {
    device,
    host_task,
    accessor,
    requirement,  ///< One access of a command. Once scheduled it is virtual: complete when all its edges are.
  };

  Kind kind{};
  CommandId command{};
  QueueId queue{};
  Location location{};
  Operation operation;
  bool is_users = false;  ///< The queue was given it, which it was not a move.
  bool instant = false;
  bool takes_shared_lane = false;  ///< A move that is for none of its queue's commands.

  BufferId buffer{};  ///< Of a requirement, like the next two.
  AccessMode mode{};
  ByteRange range;

  std::vector<NodeId> edges;
  /// What the queue's order makes it follow. Upstream leaves that to the stream, so it is never asked about.
  NodeId previous = NodeId::none;

  bool scheduled = false;
  std::uint32_t blockers = 0;  ///< Dependencies that run on the host, or that the driver has yet to be given.
  std::vector<NodeId> dependants;
  std::optional<Position> position;

  auto fields() const {
    return std::tie(kind, command, queue, location, operation, is_users, instant, takes_shared_lane, buffer,
                    mode, range, edges, previous, scheduled, blockers, dependants, position);
  }
};

struct BufferState {
  struct User {
    NodeId node;
    AccessMode mode;
    ByteRange range;

    auto fields() const { return std::tie(node, mode, range); }
  };

  /// A move that may be under way.
  struct Arrival {
    NodeId node;
    Location location;
    ByteRange range;

    auto fields() const { return std::tie(node, location, range); }
  };

  const BufferStorage* storage;
  Residency residency;
  std::vector<User> users;
  std::vector<Arrival> arrivals;
  bool closed = false;

  auto fields() const { return std::tie(residency, users, arrivals, closed); }
};

struct QueueState {
  bool in_order = false;
  DeviceId device{};
  Location location{};
  LaneRange own_lane;          ///< If in order.
  NodeId gate = NodeId::none;  ///< The last command if in order, else the last barrier.

  NodeId last_full_barrier = NodeId::none;

  auto fields() const { return std::tie(in_order, device, location, own_lane, gate, last_full_barrier); }
};

/// What the builder, the manager and the executor work on.
struct Dag {
  Dag(Platform& platform, const Options& given) : options(given), meter(platform) {}

  const Options& options;
  Meter meter;
  LiveNodes<Node> nodes;
  std::map<BufferId, BufferState> buffers;
  std::uint32_t buffers_added = 0;
  std::vector<QueueState> queues;

  auto fields() const { return std::tie(nodes, buffers, buffers_added, queues); }
};

/// The positions to ask the driver about, one for each time that upstream would.
using Questions = std::vector<Position>;

/// A virtual node is asked about through its first dependency that is not known to be complete.
inline void add_question(const Dag& dag, NodeId id, Questions& questions) {
  const Node* const node = dag.nodes.find(id);
  if (node == nullptr) return;
  if (node->position) questions.push_back(*node->position);
  if (node->kind != Node::Kind::requirement || !node->scheduled) return;
  const auto first =
      std::ranges::find_if(node->edges, [&](NodeId edge) { return dag.nodes.find(edge) != nullptr; });
  if (first != node->edges.end()) add_question(dag, *first, questions);
}

}  // namespace dagwright::acpp
