#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <tuple>
#include <vector>

#include "dagwright/seams/driver.hpp"
#include "dagwright/sim/engine.hpp"
#include "dagwright/sim/streams.hpp"

namespace dagwright::sim {

/// The driver seam on fibers. Each call costs what the engine's model says, and has the hidden edges that it
/// switches on. Memory is the host's.
class ModelledDriver final : public Driver {
 public:
  ModelledDriver(Engine& engine, Executor& executor, std::uint32_t devices);
  ~ModelledDriver() override;

  void destroy(Stream /*stream*/) noexcept override {}
  void destroy(DriverEvent /*event*/) noexcept override {}
  void destroy(Function /*function*/) noexcept override {}

  Streams& streams() { return streams_; }
  void write_state(StateWriter& writer) const;

 private:
  struct Allocation {
    std::size_t bytes;
    MemoryKind kind;
    DeviceId device;
  };

  struct CompiledKernel {
    const KernelDefinition* definition;
    bool launched = false;

    auto fields() const { return std::tie(launched); }
  };

  struct Plan {
    std::shared_ptr<const BatchShape> shape;
    std::vector<Function> functions;  ///< They only set the cost of a rewrite.
    Mark last_launch;
  };

  Stream do_create_stream(DeviceId device, Priority priority) override;
  DriverEvent do_create_event(DeviceId device) override;
  void* do_allocate(MemoryKind kind, DeviceId device, std::size_t bytes) override;
  void do_free(MemoryKind kind, DeviceId device, void* memory) noexcept override;
  Function do_compile(DeviceId device, const KernelDefinition& kernel) override;
  void do_launch(Stream stream, CommandId command, const Launch& launch) override;
  void do_copy(Stream stream, CommandId command, const Copy& copy) override;
  void do_fill(Stream stream, CommandId command, const Fill& fill) override;
  BatchPlan do_instantiate(DeviceId device, const Batch& batch) override;
  void do_launch_batch(Stream stream, BatchPlan plan, const Batch& batch) override;
  void do_record(Stream stream, DriverEvent event) override;
  void do_stream_wait(Stream stream, DriverEvent event) override;
  void do_flush(Stream stream) override;
  bool do_query(DriverEvent event) override;
  bool do_query(Stream stream) override;
  void do_wait(DriverEvent event) override;
  void do_wait(Stream stream) override;

  /// Lets others run, then spends the cost, part of it under the driver-wide lock.
  void enter(DriverCall call, Nanoseconds cost_ns, bool takes_lock = true);
  /// The same, for a call that adds operations to the stream.
  void enter_to_add(DriverCall call, Stream stream, Nanoseconds cost_ns, std::size_t batched = 0);
  template <class Handle>
  Handle shown(std::size_t index);
  bool answer(Mark mark);
  /// A mark that has been reached is like any other such mark.
  Mark unless_reached(Mark mark) const { return streams_.reached(mark) ? Mark{} : mark; }
  DeviceOperation prepare(std::uint32_t stream, CommandId command, const Launch& launch);
  /// Pageable if it is none of ours.
  Allocation allocation_at(const void* address) const;

  Engine& engine_;
  const CostModel& model_;
  Streams streams_;
  std::vector<Mark> events_;
  std::deque<CompiledKernel> kernels_;
  std::deque<Plan> plans_;
  std::map<std::byte*, Allocation, std::less<>> allocations_;
  Nanoseconds lock_free_at_ns_ = 0;
  Stream last_stream_{};
};

}  // namespace dagwright::sim
