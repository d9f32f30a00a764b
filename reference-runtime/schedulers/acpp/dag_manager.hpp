#pragma once

#include <cstddef>
#include <deque>
#include <optional>
#include <tuple>
#include <vector>

#include "dag_builder.hpp"
#include "executor.hpp"

namespace dagwright::acpp {

/// Everything under the scheduler's lock: what has piled up, what the worker has been given, and the list of
/// nodes in flight.
class DagManager {
 public:
  /// Commands, in order of submission.
  using Batch = std::vector<NodeId>;

  DagManager(const World& world, const Options& options)
      : dag(world.platform, options), builder(world, dag), executor(world, dag) {}

  /// Adds a command to the pile, which goes to the worker once it is large enough.
  NodeId pile(Command& command);
  void flush();
  bool worker_is_idle() const { return batches_.empty(); }

  /// The batch stays at the front until `end_batch`, so the worker never looks idle too soon.
  const Batch* next_batch() const { return batches_.empty() ? nullptr : &batches_.front(); }
  Questions users_of_buffers(const Batch& batch) const;
  void drop_complete_users(const Batch& batch);
  /// What is to join the list of nodes in flight: the commands, then their requirements.
  std::vector<NodeId> with_requirements(const Batch& batch) const;
  void end_batch();

  void add_in_flight(NodeId id) { in_flight_.push_back(id); }
  Questions in_flight() const;
  void purge();

  /// Ignored while one is pending or running, and unless there is a waiter.
  void request_collection();
  bool collection_requested() const { return collecting_; }
  void end_collection() { collecting_ = false; }

  Dag dag;
  DagBuilder builder;
  Executor executor;
  bool stopping = false;

  auto fields() const {
    return std::tie(dag, executor, stopping, pile_, piled_nodes_, batches_, in_flight_, collecting_);
  }

 private:
  template <class Visit>
  void for_requirements(const Batch& batch, const Visit& visit) const;

  Batch pile_;
  std::size_t piled_nodes_ = 0;
  std::deque<Batch> batches_;
  std::vector<NodeId> in_flight_;
  bool collecting_ = false;
};

}  // namespace dagwright::acpp
