#pragma once

#include <deque>
#include <map>
#include <optional>
#include <tuple>
#include <vector>

#include "dag.hpp"

namespace dagwright::acpp {

/// What the pool is given: a host task or, with no body, a device command that waits for another context.
struct HostJob {
  NodeId node{};
  CommandId command{};
  QueueId queue{};
  HostTask task;
  Positions waits;

  auto fields() const { return std::tie(node, command, queue, waits); }
};

/// A node that needs nothing more from the worker but to be handed on.
struct Handover {
  NodeId node{};
  std::optional<Dispatch> dispatch;
  std::optional<HostJob> job;

  auto fields() const { return std::tie(node, dispatch, job); }
};

/// Schedules nodes in order of submission: adds the moves that they need, and picks their lanes.
///
/// Upstream has no host tasks and no release of an accessor. Here what follows either is held back, so that
/// neither the worker nor a stream ever waits for the host.
class Executor {
 public:
  Executor(const World& world, Dag& dag) : world_(world), dag_(dag) {}

  bool has_device(DeviceId device) const { return devices_.contains(device); }
  void add_device(DeviceId device, LaneRange copy_lanes, LaneRange kernel_lanes);

  /// What upstream asks the driver while it schedules the node.
  Questions questions_for(NodeId id) const;
  void schedule(NodeId id);

  bool has_ready() const { return !ready_.empty(); }
  std::optional<Handover> take_ready();
  /// For an instant node, which skips `schedule`.
  Handover hand_over(NodeId id);

  void note_issued(NodeId id, const Issued& issued);
  /// A job has ended, or an accessor has been released.
  void finish(NodeId id);

  void complete_with_ancestors(NodeId id);

  /// Of the node's dependencies that the driver has.
  std::vector<Position> positions_before(const Node& node) const;

  auto fields() const { return std::tie(devices_, transfer_queues_, ready_); }

 private:
  struct Submission {
    LaneId lane;
    Nanoseconds time_ns;

    auto fields() const { return std::tie(lane); }
  };

  struct Device {
    LaneRange copy_lanes;
    LaneRange kernel_lanes;
    std::deque<Submission> latest;

    auto fields() const { return std::tie(copy_lanes, kernel_lanes, latest); }
  };

  void satisfy(Node& requirement);
  /// Without virtual nodes, duplicates, and what is known to be complete.
  std::vector<NodeId> real_dependencies(const Node& node) const;
  void hold_or_release(NodeId id, Node& node);
  void unblock(NodeId id);
  LaneId choose_lane(const Node& node, const std::vector<Position>& dependencies);

  const World& world_;
  Dag& dag_;
  std::map<DeviceId, Device> devices_;
  std::map<Location, QueueId> transfer_queues_;  ///< The queue that last used each context.
  std::deque<NodeId> ready_;
};

}  // namespace dagwright::acpp
