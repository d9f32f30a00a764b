#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <tuple>
#include <vector>

#include "dagwright/scheduling/live_nodes.hpp"
#include "options.hpp"

namespace dagwright::dpcpp {

struct Node {
  enum class Kind : std::uint8_t {
    device,
    host_task,
    connection,   ///< A host task with no body, which waits for another context.
    update_host,  ///< Complete when a host accessor may begin.
    empty,        ///< Blocked while a host task runs or a host accessor is held.
  };

  enum class State : std::uint8_t { ready, blocked, committing, enqueued };

  Kind kind{};
  CommandId command{};
  QueueId queue{};
  Location location{};
  Operation operation;
  State state = State::ready;
  std::optional<Position> position;  ///< Its native event.

  /// A dependency through a buffer is here and in one list of events; one through `after` only in the list.
  std::vector<NodeId> memory_edges;
  std::vector<NodeId> backend_events;
  std::vector<NodeId> host_events;

  std::vector<BufferId> buffers;  ///< Whose leaves are walked when it ends on the host.
  NodeId empty = NodeId::none;    ///< What it then unblocks.
  std::vector<NodeId> blocked_users;

  bool runs_in_pool() const { return kind == Kind::host_task || kind == Kind::connection; }

  auto fields() const {
    return std::tie(kind, command, queue, location, operation, state, position, memory_edges, backend_events,
                    host_events, buffers, empty, blocked_users);
  }
};

/// The commands that a new access to a buffer may have to follow. Every access is to the whole buffer.
struct Record {
  struct Leaves {
    std::vector<NodeId> ring;       ///< Oldest first, and no longer than the leaf limit.
    std::vector<NodeId> accessors;  ///< Their empty commands, without limit.

    auto fields() const { return std::tie(ring, accessors); }
  };

  const BufferStorage* storage = nullptr;
  Leaves reads;
  Leaves writes;
  std::optional<Location> current;  ///< The one place that has the data; none while it is all zero.
  QueueId owner{};                  ///< A queue of that context.
  bool closed = false;

  /// Reads first, then writes, each as often as it is there.
  std::vector<NodeId> leaves(bool with_reads = true) const;

  auto fields() const { return std::tie(reads, writes, current, owner, closed); }
};

struct QueueState {
  bool in_order = false;
  Location location{};
  LaneRange lanes;
  bool locked = false;  ///< An in-order queue's mutex, held for the whole of a submission.
  Completion last;      ///< The last command if in order, else the last barrier.
  NodeId last_full_barrier = NodeId::none;
  std::set<NodeId> without_native_event;
  std::map<LaneId, NodeId> barrier_followed;  ///< The backend makes each stream wait for a barrier once.

  auto fields() const {
    return std::tie(in_order, location, lanes, locked, last, last_full_barrier, without_native_event,
                    barrier_followed);
  }
};

/// A completion keeps its command's location, since the node goes once it is complete.
inline Completion completion_of(NodeId id, Location location) {
  return {index_of(id), static_cast<std::uint32_t>(location)};
}
inline Location location_of(Completion completion) { return static_cast<Location>(completion.timeline); }

/// The data of upstream's atomics and small mutexes, under one lock that is never held across a wait. The
/// graph lock proper, whose scopes decide what can hang, is the scheduler's.
struct Graph {
  Graph(Platform& platform, const Options& given) : options(given), meter(platform) {}

  /// Throws `InputError` if the command names a closed buffer or a foreign event.
  void validate(const Command& command) const;

  /// Whether a thread that waits for the node's event has anything to wait on in the driver, or nothing left.
  bool has_native_event_or_is_complete(NodeId id) const;

  /// What a wait for the queue, or a barrier, has to cover, oldest first.
  std::vector<NodeId> outstanding(QueueId queue, NodeId since = NodeId::none) const;

  /// Picks the lane, and takes the operation. A dependency with no native event is lost.
  Dispatch dispatch(NodeId id);
  void note_issued(NodeId id, const Issued& issued);
  void complete_on_host(NodeId id);

  const Options& options;
  Meter meter;
  LiveNodes<Node> nodes;
  std::map<BufferId, Record> records;
  std::uint32_t buffers_added = 0;
  std::vector<QueueState> queues;

  auto fields() const { return std::tie(nodes, records, buffers_added, queues); }
};

}  // namespace dagwright::dpcpp
