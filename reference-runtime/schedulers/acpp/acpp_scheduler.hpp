#pragma once

#include <optional>
#include <vector>

#include "dag_manager.hpp"

namespace dagwright::acpp {

/// AdaptiveCpp's algorithms: submissions pile up until there are enough or someone waits, and one worker
/// thread then hands them to the driver.
class AcppScheduler final : public Scheduler {
 public:
  AcppScheduler(const Services& services, const Options& options);
  ~AcppScheduler() override;

  QueueId add_queue(const QueueOptions& options) override;
  BufferId add_buffer(const BufferStorage& storage) override;
  void remove_buffer(BufferId buffer) override;

  Completion submit(Command& command) override;
  void await_access(Completion access) override;
  void release(Completion access) override { finish(NodeId{access.sequence}, {}); }

  void wait(Completion completion) override;
  void wait(QueueId queue) override;
  bool is_complete(Completion completion) override;
  void flush(QueueId /*queue*/) override { flush_and_await_worker(); }

  void publish_work() override;
  bool splits_kernel_cache() const override { return options_.common.splits_kernel_cache; }

 private:
  /// Runs `section` under the lock, wakes whom it gave work or news, and forgets all but its result.
  template <class Section>
  auto with_manager(const Section& section);

  void flush_and_await_worker();
  /// Newest first.
  void await(std::vector<NodeId> nodes);
  /// Returns how far each lane is complete.
  Positions await(const Positions& positions);
  void ask(const Questions& questions);
  void finish(NodeId node, const Positions& reached);

  void work();
  void schedule(const DagManager::Batch& batch);
  void hand_on(std::optional<Handover> handover);
  void collect();

  Services services_;
  Platform& platform_;
  Options options_;
  Backend backend_;
  Guarded<DagManager> manager_;
  Condition progress_;
  Condition work_given_;
  Condition collection_wanted_;
  WorkerPool<HostJob> pool_;
  std::vector<ThreadId> threads_;
};

}  // namespace dagwright::acpp
