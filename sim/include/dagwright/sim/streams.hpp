#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <tuple>
#include <vector>

#include "dagwright/seams/driver.hpp"
#include "dagwright/sim/engine.hpp"

namespace dagwright::sim {

/// Which link a copy takes.
enum class Route : std::uint8_t { within_device, to_device, to_host, between_devices };

struct DeviceOperation {
  CommandId command{};
  Operation operation;
  const KernelDefinition* kernel = nullptr;
  Route route = Route::within_device;
  Nanoseconds visible_at_ns = 0;  ///< When the device first sees it.
  Nanoseconds delay_ns = 0;       ///< Before it, which passes while it is not yet seen.
  Nanoseconds dispatch_ns = 0;    ///< Before it, once it is seen.
  bool is_batched = false;

  auto fields() const { return std::tie(command, operation); }
};

/// A kernel is as many blocks as its share of the device's slots.
inline std::int64_t blocks_of(const Launch& launch, const CostModel& model) {
  const double share = std::clamp(launch.cost.share, 0.0, 1.0);
  return share == 0
             ? 1
             : std::max<std::int64_t>(1, std::llround(share * static_cast<double>(model.device_slots)));
}

/// An operation of the item at the head of a stream.
struct Running {
  std::uint32_t stream = 0;
  std::uint32_t node = 0;

  auto fields() const { return std::tie(stream, node); }
};

/// Stands for a stream's first `items` items.
struct Mark {
  std::uint32_t stream = 0;
  std::uint64_t items = 0;

  auto fields() const { return std::tie(stream, items); }
};

/// The edges of a batch.
struct BatchShape {
  std::vector<std::vector<std::uint32_t>> successors;
  std::vector<std::uint32_t> predecessor_counts;
  // These only set costs. A node continues the branch of its first predecessor that has no successor yet.
  std::vector<bool> follows_another_branch;
  std::uint32_t roots = 0;
  std::uint32_t crossings = 0;

  bool is_chain() const { return roots == 1 && crossings == 0; }
};

class Streams;

/// Decides when running operations finish: a clock, or a search.
class Executor {
 public:
  virtual ~Executor() = default;
  /// Nothing on the device holds the operation back any more. Call `Streams::finish` later, not from here.
  virtual void begin(Streams& streams, Running operation) = 0;
};

/// The order in which a modelled device may run its work. Streams are FIFO. They share hardware queues, each
/// of which dispatches in order, so that an item that cannot start holds up other streams' behind it.
class Streams {
 public:
  Streams(Engine& engine, Executor& executor, std::uint32_t devices);

  std::uint32_t create(DeviceId device, Priority priority);

  // These run in a fiber, and block it while the stream is full.
  void add(std::uint32_t stream, DeviceOperation operation);
  void add_batch(std::uint32_t stream, std::vector<DeviceOperation> operations,
                 std::shared_ptr<const BatchShape> shape);
  void add_wait(std::uint32_t stream, Mark awaited);

  /// The device spends this on the stream before its next operation.
  void add_delay(std::uint32_t stream, Nanoseconds delay_ns) { streams_[stream].delay_ns += delay_ns; }

  void flush(std::uint32_t stream);
  Mark tail(std::uint32_t stream) const { return {stream, streams_[stream].added}; }
  bool reached(Mark mark) const { return streams_[mark.stream].retired >= mark.items; }
  /// Flushes the mark's stream and blocks the fiber until it is reached.
  void await(Mark mark);
  void await_device(DeviceId device);

  const DeviceOperation& operation(Running running) const {
    return streams_[running.stream].operations[running.node];
  }
  DeviceId device(std::uint32_t stream) const { return streams_[stream].device; }
  Priority priority(std::uint32_t stream) const { return streams_[stream].priority; }
  /// When the stream saw the end of what it last waited for.
  Nanoseconds released_at_ns(std::uint32_t stream) const { return streams_[stream].released_at_ns; }
  void finish(Running running);

  /// Appends the commands that have been added and have not retired.
  void list_commands(std::vector<CommandId>& commands) const;

  void write_state(StateWriter& writer) const;
  /// Apart from the rest, since each waiter is shown what it waits for.
  void write_waiters(StateWriter& writer) const;

 private:
  /// A wait if it has no operations.
  struct Item {
    std::uint32_t operations = 0;
    Mark awaited;
    std::shared_ptr<const BatchShape> shape;

    void write_state(StateWriter& writer) const;
  };

  struct Waiter {
    std::uint64_t items;
    Engine::Thread* thread;

    auto fields() const { return std::tie(items, thread->id); }
  };

  struct StreamState {
    DeviceId device{};
    Priority priority{};
    std::optional<std::uint32_t> hardware_queue;  ///< Given out in turn, on first use.
    std::deque<Item> items;
    std::deque<DeviceOperation> operations;
    std::uint64_t added = 0;
    std::uint64_t flushed = 0;
    std::uint64_t retired = 0;
    Nanoseconds retired_at_ns = 0;
    Nanoseconds released_at_ns = 0;
    Nanoseconds delay_ns = 0;
    std::uint32_t unfinished = 0;         ///< Operations of the head item, once it has been dispatched.
    std::vector<std::uint32_t> blockers;  ///< For each operation of a head batch.
    /// Hardware queues whose head waits for this stream. It is sorted, so that it follows from the rest.
    std::vector<std::uint32_t> held_queues;
    std::vector<Waiter> waiters;

    auto fields() const {
      return std::tie(hardware_queue, items, operations, added, flushed, retired, unfinished, blockers);
    }
  };

  /// An idle stream has spent it already.
  Nanoseconds take_delay(std::uint32_t stream);
  void make_room(std::uint32_t stream);
  void push(std::uint32_t stream, Item item);
  void dispatch();
  bool dispatch_head(std::uint32_t hardware_queue);
  void retire_head(StreamState& stream);

  Engine& engine_;
  Executor& executor_;
  std::deque<StreamState> streams_;
  std::vector<std::vector<std::uint32_t>> queues_by_device_;
  std::vector<std::uint32_t> streams_used_;                ///< By device.
  std::deque<std::deque<std::uint32_t>> hardware_queues_;  ///< Each holds the stream of each flushed item.
  std::vector<std::uint32_t> to_dispatch_;                 ///< Empty between calls.
};

}  // namespace dagwright::sim
