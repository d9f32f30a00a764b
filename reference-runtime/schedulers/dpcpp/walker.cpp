#include "walker.hpp"

#include <algorithm>
#include <utility>

namespace dagwright::dpcpp {

Errand Walker::advance(Graph& graph) {
  if (!std::exchange(begun_, true)) enter(graph, root_);
  while (!stack_.empty()) {
    Node* const node = graph.nodes.find(stack_.back().node);
    if (node == nullptr || node->state == Node::State::enqueued) {
      leave(graph, true);
    } else if (const std::optional<NodeId> dependency = next_edge(graph, *node)) {
      enter(graph, *dependency);
    } else if (stack_.back().met_blocked || (node->state == Node::State::blocked && !blocking_)) {
      leave(graph, false);
    } else if (std::optional<Errand> errand = commit(graph, *node)) {
      return std::move(*errand);
    }
  }
  return {};
}

void Walker::enter(Graph& graph, NodeId id) {
  graph.meter.charge(Work::walk_visit);
  stack_.push_back({id});
  const Node* const node = graph.nodes.find(id);
  const Release release = graph.options.release;
  const bool exits_early = release != Release::walk_all && release != Release::through_blocked;
  if (exits_early && !blocking_ && node != nullptr && node->state == Node::State::blocked)
    leave(graph, false);
}

std::optional<NodeId> Walker::next_edge(const Graph& graph, const Node& node) {
  Frame& frame = stack_.back();
  const Release release = graph.options.release;
  if (frame.met_blocked && release != Release::walk_all) return std::nullopt;
  const std::vector<NodeId>& first =
      release == Release::blocked_users ? node.backend_events : node.memory_edges;
  if (frame.edges_tried < first.size()) return first[frame.edges_tried++];
  if (release < Release::host_deps || frame.edges_tried == first.size() + node.host_events.size())
    return std::nullopt;
  return node.host_events[frame.edges_tried++ - first.size()];
}

bool Walker::can_go_on(const Graph& graph) const {
  const Node* const node = graph.nodes.find(stack_.back().node);
  return node == nullptr || node->state == Node::State::ready || node->state == Node::State::enqueued;
}

std::optional<Errand> Walker::commit(Graph& graph, Node& node) {
  Frame& frame = stack_.back();
  if (!frame.claimed && node.state != Node::State::ready) return Errand{};
  frame.claimed = true;
  node.state = Node::State::committing;

  std::vector<NodeId> events = node.host_events;
  if (node.location == Location::host)
    events.insert(events.begin(), node.backend_events.begin(), node.backend_events.end());
  std::erase_if(events, [&](NodeId event) { return graph.nodes.find(event) == nullptr; });
  if (node.runs_in_pool()) {
    const auto unfinished =
        std::find_first_of(events.begin(), events.end(), node.host_events.begin(), node.host_events.end());
    if (unfinished != events.end() && !graph.options.has_blocked_users())
      return Errand{.awaited = *unfinished};
    auto* const task = std::get_if<HostTask>(&node.operation);
    return Errand{.job = HostJob{frame.node, node.command, node.queue,
                                 task != nullptr ? std::move(*task) : HostTask{}, std::move(events)}};
  }
  if (!events.empty()) return Errand{.awaited = events.front()};
  if (node.kind == Node::Kind::device) return Errand{.dispatch = graph.dispatch(frame.node)};
  graph.complete_on_host(frame.node);
  return std::nullopt;
}

void Walker::issued(Graph& graph, const Issued& issued) { graph.note_issued(stack_.back().node, issued); }

void Walker::posted(Graph& graph) {
  if (Node* const node = graph.nodes.find(stack_.back().node)) node->state = Node::State::enqueued;
}

void Walker::leave(Graph& graph, bool enqueued) {
  const NodeId left = stack_.back().node;
  stack_.pop_back();
  if (!stack_.empty() && !(enqueued && passes_gate(graph, left))) stack_.back().met_blocked = true;
}

bool Walker::passes_gate(Graph& graph, NodeId id) const {
  Node* const node = graph.nodes.find(id);
  if (!graph.options.has_blocked_users() || blocking_ || node == nullptr || !node->runs_in_pool())
    return true;
  std::vector<NodeId>& users = node->blocked_users;
  graph.meter.charge(Work::list_scan, users.size());
  if (!std::ranges::contains(users, root_)) users.push_back(root_);
  return false;
}

}  // namespace dagwright::dpcpp
