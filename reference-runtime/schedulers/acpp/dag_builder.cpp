#include "dag_builder.hpp"

#include <algorithm>
#include <utility>

namespace dagwright::acpp {
namespace {

constexpr int depth_of_edge_reduction = 10;
constexpr int depth_of_reader_replacement = 2;

bool conflict(const BufferState::User& user, const Access& access) {
  return (writes(user.mode) || writes(access.mode)) && user.range.overlaps(access.range);
}

}  // namespace

void DagBuilder::validate(const Command& command) const {
  for (const Event& event : command.after) dag_.nodes.named_by(event.completion);
  for (const Access& access : command.accesses) {
    const auto buffer = dag_.buffers.find(access.buffer);
    if (buffer == dag_.buffers.end() || buffer->second.closed) refuse_destroyed_buffer();
  }
}

Questions DagBuilder::conflicting_users(const Command& command) const {
  Questions questions;
  for (const Access& access : command.accesses) {
    for (const BufferState::User& user : dag_.buffers.at(access.buffer).users) {
      if (conflict(user, access)) add_question(dag_, user.node, questions);
    }
  }
  return questions;
}

bool DagBuilder::can_be_instant(const Command& command) const {
  if (!dag_.options.instant || !command.accesses.empty() || runs_on_host(command.operation)) return false;
  const QueueState& queue = dag_.queues[index_of(command.queue)];
  const auto allows = [&](NodeId id, bool must_be_instant) {
    const Node* const node = dag_.nodes.find(id);
    return node == nullptr ||
           (node->position && node->location == queue.location && (node->instant || !must_be_instant));
  };
  return queue.in_order && allows(queue.gate, false) &&
         std::ranges::all_of(command.after, [&](const Event& event) {
           return allows(NodeId{event.completion.sequence}, true);
         });
}

NodeId DagBuilder::add(Command& command, bool instant) {
  announce(world_, command, dag_.meter);
  const bool is_barrier = std::holds_alternative<Barrier>(command.operation);
  Node node{Node::Kind::accessor, command.identity.id, command.queue, Location::host};
  node.instant = instant;
  node.is_users = !std::holds_alternative<HostAccess>(command.operation);
  QueueState* const queue = node.is_users ? &dag_.queues[index_of(command.queue)] : nullptr;
  if (queue != nullptr) {
    node.kind = runs_on_host(command.operation) ? Node::Kind::host_task : Node::Kind::device;
    if (node.kind == Node::Kind::device) node.location = queue->location;
    node.previous = queue->gate;
    if (is_barrier && command.after.empty() && !queue->in_order) node.edges = outstanding(command.queue);
  }
  for (const Access& access : command.accesses)
    node.edges.push_back(add_requirement(access, node.location, node.queue));
  for (const Event& event : command.after) {
    if (dag_.nodes.find(NodeId{event.completion.sequence}) != nullptr)
      node.edges.push_back(NodeId{event.completion.sequence});
  }
  dag_.meter.charge(Work::edge, node.edges.size());
  node.operation = std::move(command.operation);
  const NodeId id = dag_.nodes.add(std::move(node)).first;
  for (const Access& access : command.accesses) add_user(id, access);
  if (is_barrier && command.after.empty()) queue->last_full_barrier = id;
  if (queue != nullptr && (queue->in_order || is_barrier)) queue->gate = id;
  return id;
}

std::vector<NodeId> DagBuilder::outstanding(QueueId queue) const {
  const QueueState& state = dag_.queues[index_of(queue)];
  if (state.in_order) return {state.gate};
  std::vector<NodeId> given;
  for (auto live = dag_.nodes.all().lower_bound(state.last_full_barrier); live != dag_.nodes.all().end();
       ++live) {
    dag_.meter.charge(Work::list_scan);
    if (live->second.is_users && live->second.queue == queue) given.push_back(live->first);
  }
  return given;
}

NodeId DagBuilder::add_requirement(const Access& access, Location location, QueueId queue) {
  Node node{.kind = Node::Kind::requirement,
            .queue = queue,
            .location = location,
            .buffer = access.buffer,
            .mode = access.mode,
            .range = access.range};
  const std::vector<BufferState::User>& users = dag_.buffers.at(access.buffer).users;
  dag_.meter.charge(Work::list_scan, users.size());
  for (const BufferState::User& user : users) {
    if (conflict(user, access) && dag_.nodes.find(user.node) != nullptr) add_edge(node.edges, user.node);
  }
  return dag_.nodes.add(std::move(node)).first;
}

void DagBuilder::add_edge(std::vector<NodeId>& edges, NodeId dependency) {
  if (std::ranges::any_of(edges,
                          [&](NodeId edge) { return reaches(edge, dependency, depth_of_edge_reduction); }))
    return;
  std::erase_if(edges, [&](NodeId edge) { return reaches(dependency, edge, depth_of_edge_reduction); });
  dag_.meter.charge(Work::edge);
  edges.push_back(dependency);
}

void DagBuilder::add_user(NodeId user, const Access& access) {
  std::vector<BufferState::User>& users = dag_.buffers.at(access.buffer).users;
  dag_.meter.charge(Work::list_scan, users.size());
  std::erase_if(users, [&](const BufferState::User& old) {
    if (old.range.begin < access.range.begin || access.range.end < old.range.end) return false;
    return writes(access.mode) ||
           (!writes(old.mode) &&
            (dag_.nodes.find(old.node) == nullptr || reaches(user, old.node, depth_of_reader_replacement)));
  });
  users.push_back({user, access.mode, access.range});
}

bool DagBuilder::reaches(NodeId from, NodeId to, int depth) {
  dag_.meter.charge(Work::walk_visit);
  if (from == to) return true;
  const Node* const node = depth == 0 ? nullptr : dag_.nodes.find(from);
  return node != nullptr &&
         std::ranges::any_of(node->edges, [&](NodeId edge) { return reaches(edge, to, depth - 1); });
}

}  // namespace dagwright::acpp
