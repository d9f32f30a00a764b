#pragma once

#include <cstddef>
#include <optional>

#include "dagwright/scheduling/common_options.hpp"
#include "dagwright/scheduling/scheduler.hpp"
#include "dagwright/scheduling/stream_set.hpp"
#include "dagwright/scheduling/worker_pool.hpp"
#include "dispatcher.hpp"
#include "issuer.hpp"

namespace dagwright::native {

struct Options {
  bool batching = true;
  Placement placement;
  std::size_t lanes = 1;
  std::uint64_t convoy_after = 1;
  CommonOptions common;
};

/// The shell around the dispatcher: its lock, the threads, and the calls that may block.
class NativeScheduler final : public Scheduler {
 public:
  NativeScheduler(const Services& services, const Options& options);
  ~NativeScheduler() override;

  QueueId add_queue(const QueueOptions& options) override;
  BufferId add_buffer(const BufferStorage& storage) override;
  void remove_buffer(BufferId buffer) override;
  Completion submit(Command& command) override;
  void await_access(Completion access) override;
  void release(Completion access) override;
  void wait(Completion completion) override;
  void wait(QueueId queue) override;
  bool is_complete(Completion completion) override;
  /// Ready commands start without it.
  void flush(QueueId /*queue*/) override {}
  void publish_work() override;
  bool splits_kernel_cache() const override { return splits_kernel_cache_; }

 private:
  struct Streams {
    explicit Streams(Driver& driver) : owned(driver) {}

    StreamSet owned;
    std::map<std::pair<DeviceId, Priority>, LaneGroupId> shared_groups;  ///< Of out-of-order queues.

    auto fields() const { return std::tie(owned, shared_groups); }
  };

  LaneGroupId lanes_for(Streams& streams, const QueueOptions& options);

  void carry_out(Duties& duties);
  void hand_out(Duties& duties);
  Duties issue(Turn& turn);
  /// Takes the frontier under the lock, and waits for it without.
  template <class Take>
  void wait_for(const Take& take_frontier);
  /// Takes the wait as far as one wait in the driver, and returns what that proved; nothing if it is over.
  std::optional<Position> await_device(Progress& progress, const Recap& recap);

  std::optional<HostJob> run(HostJob& job);
  /// Returns the node, if any, that the last member which it ran has become.
  Completion run_convoy();
  std::optional<HostJob> retire(Completion node);
  void help();

  Services services_;
  Platform& platform_;
  Driver& driver_;
  std::size_t lanes_per_group_;
  bool splits_kernel_cache_;
  bool has_elastic_pool_;
  Guarded<Streams> streams_;
  Convoy::Cursor cursor_;
  Guarded<Dispatcher> dispatcher_;
  Condition progress_;
  Condition helper_wanted_;
  alignas(cache_line_bytes) Guarded<Issuer> issuer_;  ///< Only the thread that has the turn issues.
  WorkerPool<HostJob> host_workers_;
};

}  // namespace dagwright::native
