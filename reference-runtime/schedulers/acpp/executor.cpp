#include "executor.hpp"

#include <algorithm>
#include <set>
#include <utility>

namespace dagwright::acpp {
namespace {

// A lane's usage is over the device's latest submissions, each of which counts for less as it ages.
constexpr std::size_t submissions_remembered = 100;
constexpr double usage_lasts_ns = 10e9;

}  // namespace

void Executor::add_device(DeviceId device, LaneRange copy_lanes, LaneRange kernel_lanes) {
  devices_.try_emplace(device, Device{copy_lanes, kernel_lanes, {}});
}

Questions Executor::questions_for(NodeId id) const {
  Questions questions;
  const Node& node = *dag_.nodes.find(id);
  const auto ask_first_of = [&](const Node& requirement) {
    const auto first = std::ranges::find_if(requirement.edges,
                                            [&](NodeId edge) { return dag_.nodes.find(edge) != nullptr; });
    if (first != requirement.edges.end()) add_question(dag_, *first, questions);
  };
  for (const NodeId edge : node.edges) {
    const Node* const requirement = dag_.nodes.find(edge);
    if (requirement != nullptr && requirement->kind == Node::Kind::requirement) ask_first_of(*requirement);
  }
  if (dag_.options.event_queries != EventQueries::everywhere) return questions;
  for (const NodeId dependency : real_dependencies(node)) add_question(dag_, dependency, questions);
  return questions;
}

void Executor::schedule(NodeId id) {
  Node& node = dag_.nodes.at(id);
  if (node.kind == Node::Kind::device) transfer_queues_[node.location] = node.queue;
  std::vector<const Node*> written;
  for (const NodeId edge : node.edges) {
    Node* const requirement = dag_.nodes.find(edge);
    if (requirement == nullptr || requirement->kind != Node::Kind::requirement) continue;
    satisfy(*requirement);
    if (writes(requirement->mode)) written.push_back(requirement);
  }
  for (const Node* const write : written)
    dag_.buffers.at(write->buffer).residency.overwrite(write->range, node.location);
  hold_or_release(id, node);
}

void Executor::satisfy(Node& requirement) {
  requirement.scheduled = true;
  if (!reads(requirement.mode)) return;
  BufferState& buffer = dag_.buffers.at(requirement.buffer);
  std::erase_if(buffer.arrivals,
                [&](const auto& arrival) { return dag_.nodes.find(arrival.node) == nullptr; });
  const auto follow_arrivals = [&](std::vector<NodeId>& edges, Location location, ByteRange range) {
    for (const BufferState::Arrival& arrival : buffer.arrivals) {
      if (arrival.location == location && arrival.range.overlaps(range)) edges.push_back(arrival.node);
    }
  };
  for (const Move& move : buffer.residency.bring(requirement.range, requirement.location)) {
    const Location context = move.context();
    const auto [id, mover] =
        dag_.nodes.add({Node::Kind::device, CommandId::none, transfer_queues_.at(context), context,
                        copy_for(*buffer.storage, move)});
    mover.edges = requirement.edges;
    mover.takes_shared_lane = context != requirement.location;
    follow_arrivals(mover.edges, move.from, move.range);
    buffer.arrivals.push_back({id, move.to, move.range});
    hold_or_release(id, mover);
  }
  follow_arrivals(requirement.edges, requirement.location, requirement.range);
}

std::vector<NodeId> Executor::real_dependencies(const Node& node) const {
  std::vector<NodeId> real;
  for (const NodeId edge : node.edges) {
    const Node* const dependency = dag_.nodes.find(edge);
    if (dependency == nullptr || dependency->kind != Node::Kind::requirement) {
      real.push_back(edge);
    } else {
      real.insert(real.end(), dependency->edges.begin(), dependency->edges.end());
    }
  }
  std::erase_if(real, [&](NodeId id) { return dag_.nodes.find(id) == nullptr; });
  std::ranges::sort(real);
  real.erase(std::ranges::unique(real).begin(), real.end());
  return real;
}

std::vector<Position> Executor::positions_before(const Node& node) const {
  std::vector<NodeId> earlier = real_dependencies(node);
  earlier.push_back(node.previous);
  std::vector<Position> positions;
  for (const NodeId id : earlier) {
    if (const Node* const dependency = dag_.nodes.find(id)) positions.push_back(dependency->position.value());
  }
  return positions;
}

void Executor::complete_with_ancestors(NodeId id) {
  Positions reached;
  std::set<NodeId> seen{id};
  for (std::vector<NodeId> left{id}; !left.empty();) {
    const Node* const node = dag_.nodes.find(left.back());
    left.pop_back();
    if (node == nullptr) continue;
    if (node->position) reached.add(*node->position);
    std::ranges::copy_if(node->edges, std::back_inserter(left),
                         [&](NodeId edge) { return seen.insert(edge).second; });
    if (seen.insert(node->previous).second) left.push_back(node->previous);
  }
  dag_.meter.charge(Work::walk_visit, seen.size());
  for (const Position position : reached) dag_.nodes.complete(position);
}

void Executor::hold_or_release(NodeId id, Node& node) {
  node.scheduled = true;
  std::vector<NodeId> earlier = real_dependencies(node);
  earlier.push_back(node.previous);
  node.blockers = 1;
  for (const NodeId other : earlier) {
    Node* const dependency = dag_.nodes.find(other);
    if (dependency == nullptr || dependency->position) continue;
    dependency->dependants.push_back(id);
    ++node.blockers;
  }
  unblock(id);
}

void Executor::unblock(NodeId id) {
  Node& node = dag_.nodes.at(id);
  if (--node.blockers == 0 && node.kind != Node::Kind::accessor) ready_.push_back(id);
}

std::optional<Handover> Executor::take_ready() {
  if (ready_.empty()) return std::nullopt;
  const NodeId id = ready_.front();
  ready_.pop_front();
  return hand_over(id);
}

Handover Executor::hand_over(NodeId id) {
  Node& node = dag_.nodes.at(id);
  const std::vector<Position> dependencies = positions_before(node);
  HostJob job{id, node.command, node.queue, {}, {}};
  Positions waits;
  for (const Position dependency : dependencies)
    (dag_.nodes.at(dependency).location == node.location ? waits : job.waits).add(dependency);
  if (auto* const task = std::get_if<HostTask>(&node.operation)) job.task = std::move(*task);
  if (node.kind == Node::Kind::host_task || !job.waits.empty()) return {id, std::nullopt, std::move(job)};
  const LaneId lane = choose_lane(node, dependencies);
  return {id, Dispatch{node.command, lane, std::move(node.operation), waits}, std::nullopt};
}

LaneId Executor::choose_lane(const Node& node, const std::vector<Position>& dependencies) {
  const QueueState& queue = dag_.queues[index_of(node.queue)];
  if (queue.in_order && !node.takes_shared_lane) return queue.own_lane[0];
  Device& device = devices_.at(queue.device);
  const LaneRange lanes =
      std::holds_alternative<Copy>(node.operation) ? device.copy_lanes : device.kernel_lanes;
  if (lanes.count == 1) return lanes[0];

  std::vector<LaneView> views = dag_.nodes.views(lanes, dependencies);
  // The search's clock stands still, so there usage is a plain count.
  const Nanoseconds now_ns = world_.platform.now();
  dag_.meter.charge(Work::list_scan, device.latest.size());
  for (const auto& [lane, time_ns] : device.latest) {
    if (const std::size_t index = index_of(lane) - lanes.first; index < lanes.count)
      views[index].usage += std::max(0.0, 1 - static_cast<double>(now_ns - time_ns) / usage_lasts_ns);
  }
  const LaneId lane = lanes[dag_.options.placement(views) % lanes.count];
  if (device.latest.size() == submissions_remembered) device.latest.pop_front();
  device.latest.push_back({lane, now_ns});
  return lane;
}

void Executor::note_issued(NodeId id, const Issued& issued) {
  const std::vector<NodeId> dependants = std::exchange(dag_.nodes.at(id).dependants, {});
  dag_.nodes.note_issued(id, issued);
  for (const NodeId dependant : dependants) unblock(dependant);
}

void Executor::finish(NodeId id) {
  Node& node = dag_.nodes.at(id);
  if (node.kind == Node::Kind::device) return ready_.push_back(id);
  dag_.meter.charge(Work::retire);
  for (const NodeId dependant : node.dependants) unblock(dependant);
  dag_.nodes.erase(id);
}

}  // namespace dagwright::acpp
