#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

#include "dagwright/counters.hpp"
#include "dagwright/ids.hpp"
#include "dagwright/operation.hpp"
#include "dagwright/runtime.hpp"
#include "dagwright/seams/shared_counts.hpp"

namespace dagwright {

enum class Stream : std::uintptr_t {};
enum class DriverEvent : std::uintptr_t {};
enum class BatchPlan : std::uintptr_t {};

inline constexpr std::uint32_t max_devices = 32;

struct DriverTraits {
  std::string device_name;
  std::uint32_t devices = 1;
  std::uint32_t physical_devices = 1;  ///< If fewer than `devices`, they are shared.
  std::uint32_t resident_threads = 0;  ///< On one device; 0 where it means nothing.
  bool batches = false;
  bool needs_flush = false;           ///< Work may not start until its stream is flushed.
  bool pageable_copy_blocks = false;  ///< Its caller, until the stream has got to it.
  bool reaches_pinned = true;         ///< Kernels and fills can use pinned memory.
  bool executes = true;               ///< Operations have their effect on memory.
  bool timed_events = false;          ///< See `Driver::time_between`.
  std::string driver_version{};
  bool has_shared_memory = false;
  // Of one device; 0 where the adapter does not say.
  std::uint32_t compute_units = 0;
  std::size_t memory_bytes = 0;
};

/// A small DAG of kernels and fills. Nodes are in a topological order.
struct Batch {
  struct Node {
    CommandId command;
    const Operation* operation;
  };
  struct Edge {
    std::uint32_t from;
    std::uint32_t to;

    bool operator==(const Edge&) const = default;
    auto fields() const { return std::tie(from, to); }
  };

  std::span<const Node> nodes;
  std::span<const Edge> edges;

  /// Where a driver can launch a kernel before its predecessor has ended, it does so only if no grid is
  /// larger: such a kernel holds its slots while it waits, which other streams could have used. A batch with
  /// branches is made only of kernels that have been short.
  std::uint64_t most_blocks_to_launch_early() const {
    bool is_chain = edges.size() + 1 == nodes.size();
    for (const Edge edge : edges) is_chain &= edge.from + 1 == edge.to;
    return is_chain ? 16 : UINT64_MAX;
  }
};

/// The second seam: as thin as the CUDA driver API, with no scheduling logic. Streams are FIFO.
///
/// Any thread may call it, but only one at a time may add work to a given stream or use a given plan. A
/// failure throws `DeviceError`. A call that adds work may block while the stream is full. The public calls
/// count themselves; an adapter overrides the private ones.
class Driver {
 public:
  explicit Driver(DriverTraits traits) : traits_(std::move(traits)) {}
  Driver(const Driver&) = delete;
  Driver& operator=(const Driver&) = delete;
  virtual ~Driver() = default;

  const DriverTraits& traits() const { return traits_; }
  DriverCallCounts calls() const { return calls_.read(); }

  Stream create_stream(DeviceId device, Priority priority) {
    return counted(DriverCall::stream_create).do_create_stream(device, priority);
  }
  DriverEvent create_event(DeviceId device) {
    return counted(DriverCall::event_create).do_create_event(device);
  }

  /// One that `time_between` can read, even without the trait `timed_events`, if the driver can make that.
  virtual DriverEvent create_timed_event(DeviceId device) { return create_event(device); }

  /// Returns zeroed memory. `kind` is not `pageable`.
  void* allocate(MemoryKind kind, DeviceId device, std::size_t bytes) {
    return counted(DriverCall::allocate).do_allocate(kind, device, bytes);
  }
  void free(MemoryKind kind, DeviceId device, void* memory) noexcept {
    counted(DriverCall::free).do_free(kind, device, memory);
  }

  /// `kernel` must outlive the function.
  Function compile(DeviceId device, const KernelDefinition& kernel) {
    return counted(DriverCall::compile).do_compile(device, kernel);
  }

  void launch(Stream stream, CommandId command, const Launch& launch) {
    counted(DriverCall::launch).do_launch(stream, command, launch);
  }
  void copy(Stream stream, CommandId command, const Copy& copy) {
    counted(DriverCall::copy).do_copy(stream, command, copy);
  }
  void fill(Stream stream, CommandId command, const Fill& fill) {
    counted(DriverCall::fill).do_fill(stream, command, fill);
  }

  /// Prepares for batches with these edges, and with kernels and fills of these sizes in these places.
  /// Needs the trait `batches`.
  BatchPlan instantiate(DeviceId device, const Batch& batch) {
    return counted(DriverCall::batch_instantiate).do_instantiate(device, batch);
  }
  /// Rewrites every node of the plan, even while an earlier launch of it runs, and launches it as one item
  /// of the stream. If it throws, nothing was launched.
  void launch_batch(Stream stream, BatchPlan plan, const Batch& batch) {
    counted(DriverCall::batch_launch).do_launch_batch(stream, plan, batch);
  }

  /// The event, which is of the stream's device, now stands for all that the stream has been given. It may
  /// be recorded again once it is complete, even while another thread still waits on it or queries it.
  void record(Stream stream, DriverEvent event) {
    counted(DriverCall::event_record).do_record(stream, event);
  }
  /// The stream's later work waits for what the event stands for now.
  void stream_wait(Stream stream, DriverEvent event) {
    counted(DriverCall::stream_wait).do_stream_wait(stream, event);
  }
  void flush(Stream stream) { counted(DriverCall::flush).do_flush(stream); }

  /// A yes is certain, and comes in the end if the work is flushed.
  bool query(DriverEvent event) { return counted(DriverCall::event_query).do_query(event); }
  bool query(Stream stream) { return counted(DriverCall::stream_query).do_query(stream); }
  /// A wait flushes its own stream, and no other.
  void wait(DriverEvent event) { counted(DriverCall::event_wait).do_wait(event); }
  void wait(Stream stream) { counted(DriverCall::stream_synchronize).do_wait(stream); }

  /// By the device's clock. Needs timed events, complete and of one physical device.
  virtual Nanoseconds time_between(DriverEvent /*from*/, DriverEvent /*to*/) {
    throw DeviceError("this driver does not time its events");
  }

  /// No incomplete work may use what is destroyed.
  virtual void destroy(Stream stream) noexcept = 0;
  virtual void destroy(DriverEvent event) noexcept = 0;
  virtual void destroy(Function function) noexcept = 0;
  virtual void destroy_plan(BatchPlan /*plan*/) noexcept {}

 private:
  Driver& counted(DriverCall call) {
    calls_.add(call);
    return *this;
  }

  virtual Stream do_create_stream(DeviceId device, Priority priority) = 0;
  virtual DriverEvent do_create_event(DeviceId device) = 0;
  virtual void* do_allocate(MemoryKind kind, DeviceId device, std::size_t bytes) = 0;
  virtual void do_free(MemoryKind kind, DeviceId device, void* memory) noexcept = 0;
  virtual Function do_compile(DeviceId device, const KernelDefinition& kernel) = 0;
  virtual void do_launch(Stream stream, CommandId command, const Launch& launch) = 0;
  virtual void do_copy(Stream stream, CommandId command, const Copy& copy) = 0;
  virtual void do_fill(Stream stream, CommandId command, const Fill& fill) = 0;
  virtual BatchPlan do_instantiate(DeviceId /*device*/, const Batch& /*batch*/) {
    throw DeviceError("this driver has no batches");
  }
  virtual void do_launch_batch(Stream /*stream*/, BatchPlan /*plan*/, const Batch& /*batch*/) {
    throw DeviceError("this driver has no batches");
  }
  virtual void do_record(Stream stream, DriverEvent event) = 0;
  virtual void do_stream_wait(Stream stream, DriverEvent event) = 0;
  virtual void do_flush(Stream stream) = 0;
  virtual bool do_query(DriverEvent event) = 0;
  virtual bool do_query(Stream stream) = 0;
  virtual void do_wait(DriverEvent event) = 0;
  virtual void do_wait(Stream stream) = 0;

  DriverTraits traits_;
  SharedCounts<DriverCall, driver_call_names.size()> calls_;
};

}  // namespace dagwright
