#pragma once

#include <optional>
#include <vector>

#include "graph_builder.hpp"
#include "walker.hpp"

namespace dagwright::dpcpp {

/// DPC++'s algorithms, faults included: whoever submits, waits or finishes a host task walks the graph and
/// enqueues what it can, under a lock that it shares with other walkers.
class DpcppScheduler final : public Scheduler {
 public:
  DpcppScheduler(const Services& services, const Options& options);
  ~DpcppScheduler() override;

  QueueId add_queue(const QueueOptions& options) override;
  BufferId add_buffer(const BufferStorage& storage) override;
  void remove_buffer(BufferId buffer) override;

  Completion submit(Command& command) override;
  void await_access(Completion access) override;
  void release(Completion access) override;

  void wait(Completion completion) override;
  void wait(QueueId queue) override;
  bool is_complete(Completion completion) override;
  void flush(QueueId queue) override;

  void publish_work() override;
  bool splits_kernel_cache() const override { return options_.common.splits_kernel_cache; }

 private:
  /// Runs `section` under the lock of the graph's data, and forgets all but its result.
  template <class Section>
  auto with_graph(const Section& section);

  void bypass(const Added& added);
  Completion add_to_graph(Command& command);
  void unlock_queue(QueueId queue);

  /// Needs the graph lock, shared.
  void walk(NodeId root, bool blocking);
  /// Enqueues the command if need be, then waits for it.
  void pull_and_await(NodeId node);
  /// Waits for an event, which someone else has to bring about.
  void await(NodeId node);

  void run(HostJob& job);
  /// For a host task that has returned, or the empty command of an accessor that is released.
  void finish(NodeId id);

  Services services_;
  Platform& platform_;
  Options options_;
  Backend backend_;
  Guarded<Graph> graph_;
  Condition changed_;
  SharedMutex graph_lock_;
  WorkerPool<HostJob> pool_;
};

}  // namespace dagwright::dpcpp
