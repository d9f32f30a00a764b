#include "graph_builder.hpp"

#include <algorithm>
#include <utility>

namespace dagwright::dpcpp {

GraphBuilder::GraphBuilder(const World& world, Graph& graph, Command& command)
    : world_(world),
      graph_(graph),
      command_(command),
      queue_(std::holds_alternative<HostAccess>(command.operation) ? nullptr
                                                                   : &graph.queues[index_of(command.queue)]),
      location_(runs_on_host(command.operation) ? Location::host : queue_->location),
      is_barrier_(std::holds_alternative<Barrier>(command.operation)) {
  graph.validate(command);
}

std::vector<Completion> GraphBuilder::events() const {
  std::vector<Completion> all;
  for (const Event& event : command_.after) all.push_back(event.completion);
  if (queue_ == nullptr) return all;
  // Where shortcuts wait, an in-order queue trusts its stream with everything but host tasks. So a command
  // overtakes one that is held back.
  const bool trusts_stream = graph_.options.shortcuts == Shortcuts::waiting && queue_->in_order &&
                             location_ != Location::host && location_of(queue_->last) != Location::host;
  if (!trusts_stream) all.push_back(queue_->last);
  if (is_barrier_ && command_.after.empty()) {
    for (const NodeId earlier : graph_.outstanding(command_.queue, queue_->last_full_barrier))
      all.push_back(completion_of(earlier, graph_.nodes.at(earlier).location));
  }
  std::erase_if(all, [](Completion event) { return event.sequence == 0; });
  return all;
}

bool GraphBuilder::is_safe(Completion event) const {
  const NodeId id{event.sequence};
  if (location_of(event) == Location::host) return graph_.nodes.find(id) == nullptr;
  return location_of(event) == location_ && graph_.has_native_event_or_is_complete(id);
}

std::optional<Added> GraphBuilder::try_bypass() {
  const Shortcuts shortcuts = graph_.options.shortcuts;
  if (shortcuts == Shortcuts::never || location_ == Location::host || is_barrier_ ||
      !command_.accesses.empty())
    return std::nullopt;
  const std::vector<Completion> all = events();
  const bool is_kernel = std::holds_alternative<Launch>(command_.operation);
  if (is_kernel && shortcuts == Shortcuts::waiting && !graph_.options.has_blocked_users())
    return std::nullopt;
  if (is_kernel && !command_.after.empty() && !(queue_->in_order && shortcuts == Shortcuts::when_safe))
    return std::nullopt;
  if ((is_kernel || shortcuts == Shortcuts::when_safe) &&
      !std::ranges::all_of(all, [&](Completion event) { return is_safe(event); })) {
    return std::nullopt;
  }

  graph_.meter.charge(Work::bypass);
  Added added{completion_of(add_command_node(), location_), {}};
  Node& node = graph_.nodes.at(added.node());
  node.state = Node::State::committing;
  for (const Completion event : all) {
    if (graph_.nodes.find(NodeId{event.sequence}) == nullptr) continue;
    (location_of(event) == location_ ? node.backend_events : added.earlier).push_back(NodeId{event.sequence});
  }
  return added;
}

NodeId GraphBuilder::add_command_node() {
  announce(world_, command_, graph_.meter);
  Node::Kind kind = location_ == Location::host ? Node::Kind::host_task : Node::Kind::device;
  if (queue_ == nullptr) kind = Node::Kind::update_host;
  const NodeId id =
      graph_.nodes.add({kind, command_.identity.id, command_.queue, location_, std::move(command_.operation)})
          .first;
  if (queue_ == nullptr) return id;
  queue_->without_native_event.insert(id);
  if (is_barrier_ && command_.after.empty()) queue_->last_full_barrier = id;
  if (queue_->in_order || is_barrier_) queue_->last = completion_of(id, location_);
  return id;
}

Added GraphBuilder::add() {
  const std::vector<Completion> all = events();
  const std::vector<Requirement> required = requirements();
  for (const Requirement& requirement : required) bring(requirement);
  NodeId id = add_command_node();
  for (const Requirement& requirement : required)
    use(id, requirement.buffer, requirement.writes, queue_ != nullptr);
  for (const Completion event : all) depend(id, NodeId{event.sequence}, std::nullopt);
  if (queue_ == nullptr) {
    id = hold_leaves(id, required.front());
  } else if (location_ == Location::host && !graph_.options.has_blocked_users()) {
    block_leaves(id, required);
  }
  return {completion_of(id, location_), std::move(helpers_)};
}

std::vector<GraphBuilder::Requirement> GraphBuilder::requirements() const {
  std::vector<Requirement> merged;
  for (const Access& access : command_.accesses) {
    const bool discards = !reads(access.mode) && access.range.size() == access.storage->size();
    const auto same =
        std::ranges::find_if(merged, [&](const Requirement& one) { return one.buffer == access.buffer; });
    if (same == merged.end()) {
      merged.push_back({access.buffer, writes(access.mode), discards});
    } else {
      *same = {access.buffer, same->writes || writes(access.mode), same->discards && discards};
    }
  }
  return merged;
}

void GraphBuilder::bring(const Requirement& requirement) {
  Record& record = graph_.records.at(requirement.buffer);
  if (record.current.value_or(location_) != location_ && !requirement.discards) {
    if (record.current != Location::host) move(requirement.buffer, Location::host, record.owner);
    if (location_ != Location::host) move(requirement.buffer, location_, command_.queue);
  }
  if (record.current || requirement.writes) record.current = location_;
  if (location_ != Location::host) record.owner = command_.queue;
}

void GraphBuilder::move(BufferId buffer, Location to, QueueId queue) {
  Record& record = graph_.records.at(buffer);
  const Copy copy = copy_for(*record.storage, {{0, record.storage->size()}, record.current.value(), to});
  const Location context = graph_.queues[index_of(queue)].location;
  use(graph_.nodes.add({Node::Kind::device, CommandId::none, queue, context, copy}).first, buffer, true);
  record.current = to;
}

void GraphBuilder::use(NodeId user, BufferId buffer, bool writes, bool becomes_leaf) {
  Record& record = graph_.records.at(buffer);
  std::vector<NodeId> dependencies = record.leaves(writes);
  graph_.meter.charge(Work::list_scan, dependencies.size());
  std::ranges::sort(dependencies);
  dependencies.erase(std::ranges::unique(dependencies).begin(), dependencies.end());
  for (const NodeId dependency : dependencies) depend(user, dependency, buffer);
  if (writes) record.reads = record.writes = {};
  // Upstream pushes once an edge, and a first user has one to its allocation.
  for (std::size_t edge = 0; becomes_leaf && edge < std::max<std::size_t>(dependencies.size(), 1); ++edge)
    push_leaf(user, buffer, writes ? record.writes : record.reads);
}

void GraphBuilder::push_leaf(NodeId leaf, BufferId buffer, Record::Leaves& leaves) {
  if (leaves.ring.size() == graph_.options.leaf_limit) {
    if (leaves.ring.front() == leaf) return;
    depend(leaf, leaves.ring.front(), buffer);
    leaves.ring.erase(leaves.ring.begin());
  }
  leaves.ring.push_back(leaf);
}

void GraphBuilder::depend(NodeId user, NodeId dependency, std::optional<BufferId> through) {
  const Node* const producer = graph_.nodes.find(dependency);
  if (producer == nullptr) return;
  graph_.meter.charge(Work::edge);
  Node& node = graph_.nodes.at(user);
  bool on_host =
      producer->location == Location::host || (!graph_.options.has_blocked_users() && !producer->position);
  if (!on_host && node.location != Location::host && node.location != producer->location) {
    dependency = connect(dependency, through);
    on_host = true;
  }
  if (through) node.memory_edges.push_back(dependency);
  (on_host ? node.host_events : node.backend_events).push_back(dependency);
}

NodeId GraphBuilder::connect(NodeId producer, std::optional<BufferId> through) {
  const auto [id, connection] = graph_.nodes.add({.kind = Node::Kind::connection});
  depend(id, producer, through);
  helpers_.push_back(id);
  if (!through || graph_.options.has_blocked_users()) return id;
  connection.buffers = {*through};
  return connection.empty = add_empty_after(id, 1);
}

NodeId GraphBuilder::add_empty_after(NodeId id, std::size_t edges) {
  const auto [empty, node] = graph_.nodes.add({.kind = Node::Kind::empty, .state = Node::State::blocked});
  graph_.meter.charge(Work::edge, edges);
  node.memory_edges.assign(edges, id);
  node.host_events = {id};
  return empty;
}

void GraphBuilder::block_leaves(NodeId host_task, const std::vector<Requirement>& required) {
  if (required.empty()) return;
  Node& node = graph_.nodes.at(host_task);
  node.empty = add_empty_after(host_task, required.size());
  for (const Requirement& requirement : required) {
    node.buffers.push_back(requirement.buffer);
    Record& record = graph_.records.at(requirement.buffer);
    if (requirement.writes) record.writes = {};
    push_leaf(node.empty, requirement.buffer, requirement.writes ? record.writes : record.reads);
  }
}

NodeId GraphBuilder::hold_leaves(NodeId update_host, const Requirement& requirement) {
  const NodeId empty = add_empty_after(update_host, 1);
  Node& node = graph_.nodes.at(empty);
  node.command = command_.identity.id;
  node.buffers = {requirement.buffer};
  Record& record = graph_.records.at(requirement.buffer);
  std::vector<NodeId>& accessors = (requirement.writes ? record.writes : record.reads).accessors;
  std::erase_if(accessors, [&](NodeId earlier) { return graph_.nodes.find(earlier) == nullptr; });
  accessors.push_back(empty);
  return empty;
}

}  // namespace dagwright::dpcpp
