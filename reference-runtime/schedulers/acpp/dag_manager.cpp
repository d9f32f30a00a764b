#include "dag_manager.hpp"

#include <algorithm>
#include <utility>

namespace dagwright::acpp {
namespace {

constexpr std::size_t nodes_that_trigger_a_collection = 128;

}  // namespace

NodeId DagManager::pile(Command& command) {
  piled_nodes_ += 1 + command.accesses.size();
  const NodeId id = pile_.emplace_back(builder.add(command, false));
  if (piled_nodes_ > dag.options.flush_after) flush();
  return id;
}

void DagManager::flush() {
  if (!pile_.empty()) batches_.push_back(std::exchange(pile_, {}));
  piled_nodes_ = 0;
}

template <class Visit>
void DagManager::for_requirements(const Batch& batch, const Visit& visit) const {
  for (const NodeId command : batch) {
    for (const NodeId edge : dag.nodes.find(command)->edges) {
      const Node* const node = dag.nodes.find(edge);
      if (node != nullptr && node->kind == Node::Kind::requirement) visit(edge, *node);
    }
  }
}

Questions DagManager::users_of_buffers(const Batch& batch) const {
  Questions questions;
  for_requirements(batch, [&](NodeId /*id*/, const Node& requirement) {
    for (const BufferState::User& user : dag.buffers.at(requirement.buffer).users)
      add_question(dag, user.node, questions);
  });
  return questions;
}

void DagManager::drop_complete_users(const Batch& batch) {
  for_requirements(batch, [&](NodeId /*id*/, const Node& requirement) {
    std::vector<BufferState::User>& users = dag.buffers.at(requirement.buffer).users;
    dag.meter.charge(Work::list_scan, users.size());
    std::erase_if(users, [&](const BufferState::User& user) { return dag.nodes.find(user.node) == nullptr; });
  });
}

std::vector<NodeId> DagManager::with_requirements(const Batch& batch) const {
  std::vector<NodeId> all = batch;
  for_requirements(batch, [&](NodeId id, const Node& /*requirement*/) { all.push_back(id); });
  return all;
}

void DagManager::end_batch() {
  batches_.pop_front();
  if (in_flight_.size() > nodes_that_trigger_a_collection) request_collection();
}

Questions DagManager::in_flight() const {
  Questions questions;
  for (const NodeId id : in_flight_) add_question(dag, id, questions);
  return questions;
}

void DagManager::purge() {
  dag.meter.charge(Work::list_scan, in_flight_.size());
  const auto is_complete = [&](NodeId id) { return dag.nodes.find(id) == nullptr; };
  std::erase_if(in_flight_, [&](NodeId id) {
    const Node* const node = dag.nodes.find(id);
    if (node != nullptr && node->kind == Node::Kind::requirement &&
        std::ranges::all_of(node->edges, is_complete))
      dag.nodes.erase(id);
    return is_complete(id);
  });
}

void DagManager::request_collection() {
  if (dag.options.event_queries == EventQueries::waiter) collecting_ = true;
}

}  // namespace dagwright::acpp
