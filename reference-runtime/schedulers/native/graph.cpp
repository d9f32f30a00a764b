#include "graph.hpp"

#include <algorithm>
#include <functional>
#include <utility>

namespace dagwright::native {
namespace {

template <class Entry>
void push(std::vector<Entry>& heap, const Entry& entry) {
  heap.push_back(entry);
  std::push_heap(heap.begin(), heap.end(), std::greater<>());
}

/// Removes the entries up to `sequence`, earliest first, and passes each one's node to `visit`.
template <class Entry, class Visit>
void pop_through(std::vector<Entry>& heap, std::uint64_t sequence, const Visit& visit) {
  while (!heap.empty() && heap.front().sequence <= sequence) {
    visit(heap.front().node);
    std::pop_heap(heap.begin(), heap.end(), std::greater<>());
    heap.pop_back();
  }
}

}  // namespace

Completion Graph::admit(const Task& task, Operation&& operation, const Frontier& dependencies,
                        Effects& effects) {
  ++admitted_;
  meter_.charge(Work::edge, dependencies.positions.size() + dependencies.nodes.size());
  auto* const host_task = std::get_if<HostTask>(&operation);
  if (host_task != nullptr && convoy_.extends_streak() && follows_only_the_host(dependencies)) {
    const Completion member = convoy_.join(admitted_, task, std::move(*host_task), dependencies.nodes);
    if (convoy_.calls_runner()) effects.add({});
    return member;
  }
  if (host_task == nullptr) convoy_.end_streak();
  if (convoy_.size() != 0) disband(effects);

  Frontier live{dependencies.positions, {}};
  for (const Completion node : dependencies.nodes) live.add(nodes_.resolve(node));

  const auto holds_back = [&](Position dependency) { return needs_host(task, dependency); };
  if (task.location != Location::host && live.nodes.empty() &&
      std::ranges::none_of(live.positions, holds_back)) {
    meter_.charge(Work::bypass);
    effects.piled = true;
    return completion_of(lanes_.place(task, std::move(operation), live.positions));
  }

  Node& node = nodes_.add(admitted_);
  node.task = task;
  node.operation = std::move(operation);
  link(node, live);
  release_ready(effects);
  return node.self;
}

bool Graph::follows_only_the_host(const Frontier& dependencies) const {
  return std::ranges::all_of(dependencies.positions,
                             [&](Position position) { return lanes_.is_complete(position); }) &&
         std::ranges::all_of(dependencies.nodes, [&](Completion name) {
           const Node* const node = nodes_.is_deferred(name) ? nullptr : nodes_.find(name);
           return node == nullptr || node->task.location == Location::host;
         });
}

void Graph::disband(Effects& effects) {
  const auto link_member = [&](Node& node, std::span<const Completion> dependencies) {
    Frontier live;
    for (const Completion dependency : dependencies) live.add(nodes_.resolve(dependency));
    link(node, live);
  };
  convoy_.disband(link_member, effects.wake_waiters);
  release_ready(effects);
}

void Graph::link(Node& node, const Frontier& live) {
  node.blockers = 1;
  for (const Position dependency : live.positions) follow(node, dependency);
  for (const Completion dependency : live.nodes) {
    auto& dependants = nodes_.find(dependency)->dependants;
    if (!dependants.empty() && dependants.back() == node.self) continue;
    dependants.push_back(node.self);
    ++node.blockers;
  }
  unblock(node);
}

void Graph::finish(Completion node, Effects& effects) {
  Node& finished = *nodes_.find(node);
  for (const Completion dependant : finished.dependants) unblock(*nodes_.find(dependant));
  effects.wake_waiters |= finished.awaited;
  nodes_.remove(finished);
  release_ready(effects);
  convoy_.note_node_finished();
  if (convoy_.calls_runner()) effects.add({});
}

void Graph::complete(Position position, Effects& effects) {
  lanes_.complete(position);
  if (index_of(position.lane) >= followers_.size()) return;
  Followers& followers = followers_of(position.lane);
  pop_through(followers.placed, position.sequence,
              [&](Completion node) { nodes_.remove(*nodes_.find(node)); });
  pop_through(followers.blocked, position.sequence, [&](Completion node) { unblock(*nodes_.find(node)); });
  release_ready(effects);
}

Position Graph::take_unwatched() {
  const Position position = unwatched_.back();
  unwatched_.pop_back();
  return position;
}

std::optional<Position> Graph::next_watched(Position watched) {
  Followers& followers = followers_of(watched.lane);
  std::erase(followers.watched, watched.sequence);
  return start_watching(followers) ? std::optional(Position{watched.lane, followers.watched.back()})
                                   : std::nullopt;
}

bool Graph::start_watching(Followers& followers) {
  // A watcher cannot be called out of the driver, so an earlier position needs another, within reason.
  constexpr std::size_t most_watchers = 8;
  if (followers.blocked.empty() || followers.watched.size() == most_watchers) return false;
  const std::uint64_t earliest = followers.blocked.front().sequence;
  if (!followers.watched.empty() && followers.watched.back() <= earliest) return false;
  followers.watched.push_back(earliest);
  return true;
}

void Graph::validate(Completion completion) const {
  if (completion.sequence == 0) return;
  if (is_node(completion) ? completion.sequence > admitted_ : !lanes_.exists(position_of(completion))) {
    throw InputError("the event belongs to another runtime");
  }
}

Completion Graph::pending(Completion completion) const {
  const Completion resolved = nodes_.resolve(completion);
  return resolved.sequence == 0 || is_node(resolved) || !lanes_.is_complete(position_of(resolved))
             ? resolved
             : Completion{};
}

Frontier Graph::pending(const Frontier& frontier) const {
  Frontier live;
  for (const Position position : frontier.positions) live.add(pending(completion_of(position)));
  for (const Completion node : frontier.nodes) live.add(pending(node));
  return live;
}

void Graph::note_awaited(Completion node) {
  if (nodes_.is_deferred(node)) {
    convoy_.note_awaited(node);
  } else {
    nodes_.find(node)->awaited = true;
  }
}

Graph::Followers& Graph::followers_of(LaneId lane) {
  if (index_of(lane) >= followers_.size()) followers_.resize(index_of(lane) + 1);
  return followers_[index_of(lane)];
}

bool Graph::needs_host(const Task& task, Position dependency) const {
  return (task.blocks_issuer || lanes_.location(dependency) != task.location) &&
         !lanes_.is_complete(dependency);
}

void Graph::follow(Node& node, Position dependency) {
  if (lanes_.is_complete(dependency)) return;
  if (!needs_host(node.task, dependency)) {
    node.waits.add(dependency);
    return;
  }
  ++node.blockers;
  lanes_.note_awaited(dependency);
  Followers& followers = followers_of(dependency.lane);
  push(followers.blocked, {dependency.sequence, node.self});
  if (start_watching(followers)) unwatched_.push_back({dependency.lane, followers.watched.back()});
}

void Graph::unblock(Node& node) {
  meter_.charge(Work::walk_visit);
  if (--node.blockers == 0) ready_.push_back(&node);
}

void Graph::release_ready(Effects& effects) {
  // Placing a node appends to the list.
  for (std::size_t next = 0; next < ready_.size(); ++next) {
    Node& node = *ready_[next];
    if (auto* const task = std::get_if<HostTask>(&node.operation)) {
      effects.add({node.self, node.task.command, node.task.queue, std::move(*task)});
      continue;
    }
    effects.wake_waiters |= node.awaited;
    if (node.task.location != Location::host) place(node, effects);
  }
  ready_.clear();
}

void Graph::place(Node& node, Effects& effects) {
  node.placed = lanes_.place(node.task, std::move(node.operation), node.waits);
  effects.piled = true;
  if (node.awaited) lanes_.note_awaited(node.placed);
  push(followers_of(node.placed.lane).placed, {node.placed.sequence, node.self});
  for (const Completion dependant : node.dependants) {
    Node& follower = *nodes_.find(dependant);
    follow(follower, node.placed);
    unblock(follower);
  }
  node.dependants.clear();
  node.waits.clear();
}

}  // namespace dagwright::native
