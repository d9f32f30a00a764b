#include "graph.hpp"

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

std::vector<NodeId> Graph::outstanding(QueueId queue) const {
  const QueueState& state = queues[index_of(queue)];
  std::vector<NodeId> all = nodes.tails(state.lanes);
  all.insert(all.end(), state.without_native_event.begin(), state.without_native_event.end());
  return all;
}

Dispatch Graph::dispatch(NodeId id) {
  Node& node = nodes.at(id);
  std::vector<Position> dependencies;
  Dispatch dispatch{node.command, {}, std::move(node.operation), {}};
  for (const NodeId event : node.backend_events) {
    const Node* const dependency = nodes.find(event);
    if (dependency != nullptr && dependency->position)
      dispatch.waits.add(dependencies.emplace_back(*dependency->position));
  }
  const LaneRange lanes = queues[index_of(node.queue)].lanes;
  dispatch.lane = lanes[lanes.count == 1 ? 0 : place_by_affinity(nodes.views(lanes, dependencies))];
  return dispatch;
}

void Graph::note_issued(NodeId id, const Issued& issued) {
  Node& node = nodes.at(id);
  queues[index_of(node.queue)].without_native_event.erase(id);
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
