#include "graph.hpp"

#include <algorithm>
#include <utility>

namespace dagwright::dpcpp {

std::vector<NodeId> Record::leaves(bool with_reads) const {
  std::vector<NodeId> all;
  for (const Leaves* const kind : {&reads, &writes}) {
    if (kind == &reads && !with_reads) continue;
    all.insert(all.end(), kind->ring.begin(), kind->ring.end());
    all.insert(all.end(), kind->accessors.begin(), kind->accessors.end());
  }
  return all;
}

void Graph::validate(const Command& command) const {
  for (const Event& event : command.after) nodes.named_by(event.completion);
  for (const Access& access : command.accesses) {
    const auto record = records.find(access.buffer);
    if (record == records.end() || record->second.closed) refuse_destroyed_buffer();
  }
}

bool Graph::has_native_event_or_is_complete(NodeId id) const {
  const Node* const node = nodes.find(id);
  return node == nullptr || node->position;
}

std::vector<NodeId> Graph::outstanding(QueueId queue, NodeId since) const {
  const QueueState& state = queues[index_of(queue)];
  std::vector<NodeId> all = nodes.tails(state.lanes);
  all.insert(all.end(), state.without_native_event.lower_bound(since), state.without_native_event.end());
  return all;
}

Dispatch Graph::dispatch(NodeId id) {
  Node& node = nodes.at(id);
  std::vector<Position> dependencies;
  Dispatch dispatch{node.command, {}, std::move(node.operation), {}};
  QueueState& queue = queues[index_of(node.queue)];
  const NodeId barrier{queue.in_order ? 0 : queue.last.sequence};
  std::optional<Position> behind_barrier;
  for (const NodeId event : node.backend_events) {
    const Node* const dependency = nodes.find(event);
    if (dependency == nullptr || !dependency->position) continue;
    if (event == barrier) {
      behind_barrier = dependency->position;
    } else {
      dispatch.waits.add(dependencies.emplace_back(*dependency->position));
    }
  }
  dispatch.lane =
      queue.lanes[queue.lanes.count == 1 ? 0 : place_by_affinity(nodes.views(queue.lanes, dependencies))];
  if (behind_barrier && queue.barrier_followed[dispatch.lane] != barrier) dispatch.waits.add(*behind_barrier);
  return dispatch;
}

void Graph::note_issued(NodeId id, const Issued& issued) {
  Node& node = nodes.at(id);
  QueueState& queue = queues[index_of(node.queue)];
  queue.without_native_event.erase(id);
  const NodeId barrier{queue.last.sequence};
  if (!queue.in_order && std::ranges::contains(node.backend_events, barrier) &&
      has_native_event_or_is_complete(barrier))
    queue.barrier_followed[issued.position.lane] = barrier;
  node = {
      .kind = node.kind, .command = node.command, .location = node.location, .state = Node::State::enqueued};
  nodes.note_issued(id, issued);
}

void Graph::complete_on_host(NodeId id) {
  meter.charge(Work::retire);
  const Node& node = nodes.at(id);
  if (node.kind == Node::Kind::host_task) queues[index_of(node.queue)].without_native_event.erase(id);
  nodes.erase(id);
}

}  // namespace dagwright::dpcpp
