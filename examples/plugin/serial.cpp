// A plug-in with a placement and a whole scheduler. docs/plugins.md says how to build and use it.

#include <algorithm>
#include <deque>
#include <map>
#include <memory>
#include <vector>

#include "dagwright/plugin.hpp"
#include "dagwright/scheduling/backend.hpp"
#include "dagwright/scheduling/worker_pool.hpp"

namespace {

using namespace dagwright;

/// Like `affinity`, but a command that continues no lane takes the first, so at most the chains overlap.
std::size_t place_packed(std::span<const LaneView> lanes) {
  const auto lane = std::ranges::find_if(lanes, [](const LaneView& view) { return view.ends_in_dependency; });
  return lane == lanes.end() ? 0 : static_cast<std::size_t>(lane - lanes.begin());
}

/// Runs one command at a time, in order of submission, on one worker. That needs no graph, and it has a fault
/// for `hunt` to find: a held accessor also holds up what does not conflict with it.
class Serial final : public Scheduler {
 public:
  explicit Serial(const Services& services)
      : services_(services),
        backend_(services, {.records_events = false}),
        state_(services.world.platform, services.world.platform),
        changed_(services.world.platform),
        worker_(services.world.platform, "serial worker", {1}, [this](Job& job) {
          run(job);
          return std::nullopt;
        }) {
    for (std::uint32_t device = 0; device < services.world.driver.traits().devices; ++device) {
      const Location location = location_of(services.world, DeviceId{device});
      lanes_.push_back(backend_.add_lanes(DeviceId{device}, Priority::normal, 1)[0]);
      transfer_lanes_.try_emplace(location, lanes_.back());
    }
  }

  ~Serial() override { wait_for_all(); }

  QueueId add_queue(const QueueOptions& options) override {
    const auto state = state_.lock();
    state->devices.push_back(options.device);
    return static_cast<QueueId>(state->devices.size() - 1);
  }

  BufferId add_buffer(const BufferStorage& storage) override {
    const auto state = state_.lock();
    state->buffers.emplace_back(storage);
    return static_cast<BufferId>(state->buffers.size() - 1);
  }

  void remove_buffer(BufferId /*buffer*/) override { wait_for_all(); }

  Completion submit(Command& command) override {
    const auto state = state_.lock();
    announce(services_.world, command, state->meter);
    const bool on_host = runs_on_host(command.operation);
    const DeviceId device = on_host ? DeviceId{} : state->devices[index_of(command.queue)];
    const Location location = on_host ? Location::host : location_of(services_.world, device);
    Job job{++state->submitted,
            command.queue,
            {},
            {command.identity.id, lanes_[index_of(device)], std::move(command.operation)}};
    for (const Access& access : command.accesses) {
      for (const Move& move : reads(access.mode)
                                  ? state->buffers[index_of(access.buffer)].bring(access.range, location)
                                  : Moves{}) {
        const LaneId lane = transfer_lanes_.at(move.context());
        job.moves.push_back({CommandId::none, lane, copy_for(*access.storage, move)});
      }
    }
    for (const Access& access : command.accesses) {
      if (writes(access.mode)) state->buffers[index_of(access.buffer)].overwrite(access.range, location);
    }
    worker_.post(std::move(job));
    return {state->submitted};
  }

  void await_access(Completion access) override {
    state_.lock_when(changed_, [&](const State& now) { return now.granted == access.sequence; });
  }

  void release(Completion access) override { note_complete(access.sequence); }

  void wait(Completion completion) override {
    state_.lock_when(changed_, [&](const State& now) { return now.complete >= completion.sequence; });
  }

  void wait(QueueId /*queue*/) override { wait_for_all(); }
  bool is_complete(Completion completion) override { return state_.lock()->complete >= completion.sequence; }
  void flush(QueueId /*queue*/) override {}
  void publish_work() override { state_.lock()->meter.publish(); }

 private:
  struct Job {
    std::uint64_t number;
    QueueId queue;
    std::vector<Dispatch> moves;
    Dispatch command;

    auto fields() const { return std::tie(number, queue, moves, command); }
  };

  struct State {
    explicit State(Platform& platform) : meter(platform) {}

    Meter meter;
    std::vector<DeviceId> devices;  ///< By queue.
    std::deque<Residency> buffers;
    std::uint64_t submitted = 0;
    std::uint64_t granted = 0;
    std::uint64_t complete = 0;

    auto fields() const { return std::tie(devices, buffers, submitted, granted, complete); }
  };

  void run(const Job& job) {
    for (const Dispatch& move : job.moves) backend_.wait(backend_.issue(move).position);
    if (std::holds_alternative<HostAccess>(job.command.operation)) {
      state_.lock()->granted = job.number;
      changed_.notify_all();
      return wait(Completion{job.number});
    }
    if (const auto* const task = std::get_if<HostTask>(&job.command.operation)) {
      run_host_task(services_, job.command.command, job.queue, *task);
    } else {
      backend_.wait(backend_.issue(job.command).position);
    }
    note_complete(job.number);
  }

  void note_complete(std::uint64_t number) {
    state_.lock()->complete = number;
    changed_.notify_all();
  }

  void wait_for_all() {
    const Completion last{state_.lock()->submitted};
    wait(last);
  }

  Services services_;
  Backend backend_;
  std::vector<LaneId> lanes_;  ///< By device. Like the next, it never changes once built.
  std::map<Location, LaneId> transfer_lanes_;
  Guarded<State> state_;
  Condition changed_;
  WorkerPool<Job> worker_;
};

Extensions extensions() {
  const auto configure = [](const OptionValues& /*values*/) -> SchedulerFactory {
    return [](const Services& services) { return std::make_unique<Serial>(services); };
  };
  return {{{.name = "serial", .configure = configure, .starts_unasked = true}}, {{"packed", place_packed}}};
}

}  // namespace

const dagwright::Plugin dagwright_plugin{.extensions = extensions};
