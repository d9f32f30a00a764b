#pragma once

#include <cstddef>
#include <optional>
#include <tuple>

#include "dagwright/scheduling/scheduler.hpp"
#include "dagwright/scheduling/worker_pool.hpp"
#include "graph.hpp"
#include "issuer.hpp"
#include "pace.hpp"
#include "stream_set.hpp"
#include "tracker.hpp"

namespace dagwright::native {

struct Options {
  bool batching = true;
  Placement placement;
  std::size_t lanes = 1;
  std::optional<std::size_t> host_threads;  ///< Elastic if none.
};

/// The shell around the tracker and the graph: their lock, the threads, and who calls the driver when.
///
/// One thread at a time has the turn at the driver, and issues the whole pile without the lock. It is the
/// submitter when the driver keeps up, a helper thread when it does not, or any thread that would otherwise
/// wait for that helper.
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

 private:
  /// Passed from turn to turn only so that its memory is reused.
  struct Turn {
    std::vector<Ticket> pile;
    IssueReport report;
  };

  struct State {
    State(const World& world, const Placement& placement)
        : meter(world.platform), graph(meter, placement), tracker(world, graph) {}

    Meter meter;
    Graph graph;
    Tracker tracker;
    Pace pace;
    Turn spare_turn;
    bool turn_taken = false;
    bool helper_called = false;  ///< A helper is on its way to the pile.

    auto fields() const { return std::tie(graph, tracker, turn_taken, helper_called); }
  };
  using Lock = Locked<State>;

  /// Watches a lane for the nodes that wait on it or, with no lane, issues the pile.
  using HelperJob = std::optional<LaneId>;

  LaneGroupId lanes_for(StreamSet& streams, const QueueOptions& options);

  /// Whether the thread that has just piled a command should see it to the driver itself.
  bool wants_turn(State& state);

  // These are entered and left with the lock held, and may drop it in between.
  void take_turn(Lock& state, Effects& effects);
  void wait_for(Lock& state, Completion completion);
  void wait_for(Lock& state, const Frontier& frontier);
  void wait_for(Lock& state, Position position);

  // These are entered with the lock held, and drop it.
  /// Takes the turn if `wants_turn`, then hands out.
  void settle(Lock& state, Effects& effects);
  /// Carries out the effects, and calls a helper to any pile that has nobody to issue it.
  void hand_out(Lock& state, Effects& effects);

  std::optional<HostJob> run(HostJob& job);
  void issue_until_idle();
  void watch(LaneId lane);

  Services services_;
  Platform& platform_;
  Driver& driver_;
  std::size_t lanes_per_group_;
  bool batching_;
  Guarded<StreamSet> streams_;
  Guarded<State> state_;
  Condition progress_;
  Guarded<Issuer> issuer_;  ///< Only the thread that has the turn locks it.
  WorkerPool<HelperJob> helpers_;
  WorkerPool<HostJob> host_workers_;
};

}  // namespace dagwright::native
