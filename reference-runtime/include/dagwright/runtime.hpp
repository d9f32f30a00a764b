#pragma once

#include <cstddef>
#include <vector>

#include "dagwright/buffer.hpp"
#include "dagwright/counters.hpp"
#include "dagwright/error.hpp"
#include "dagwright/kernel.hpp"
#include "dagwright/owned.hpp"
#include "dagwright/queue.hpp"

namespace dagwright {

class Driver;
class Observer;
class Platform;
struct SchedulerFactory;

/// The three seams, which must outlive the runtime.
struct World {
  Platform& platform;
  Driver& driver;
  Observer* observer = nullptr;
  bool shared_context = false;  ///< Otherwise each device is its own context.
};

/// `shared` memory moves by itself to whichever of the host and the device touches it.
enum class MemoryKind : std::uint8_t { device, pinned, pageable, shared };

/// Any thread may call it. The destructor waits for every queue.
class Runtime {
 public:
  Runtime(const World& world, const SchedulerFactory& make_scheduler);
  Runtime(Runtime&& other) noexcept;
  Runtime& operator=(Runtime&& other) noexcept;
  ~Runtime();

  Queue make_queue(const QueueOptions& options = {});
  Kernel make_kernel(KernelDefinition definition);

  /// Starts at zero, or else with `host_data`, which the buffer then uses until it is destroyed.
  Buffer make_buffer(std::size_t bytes, void* host_data = nullptr);

  /// Untracked memory, zeroed. It orders nothing. What is not freed goes with the runtime.
  void* allocate(std::size_t bytes, MemoryKind kind = MemoryKind::device, DeviceId device = {});
  /// No incomplete command may use the memory.
  void free(void* memory);

  /// Blocks until the event is complete. Throws `DeviceError` once the device has failed.
  void wait(Event event, Origin origin = Origin::here());
  /// Neither blocks nor flushes.
  bool is_complete(Event event);
  /// Asks until the event is complete, without flushing.
  void poll(Event event, Origin origin = Origin::here());

  /// The exceptions that have escaped host tasks, oldest first. Each is delivered once; any that are left
  /// when the runtime is destroyed are printed to standard error.
  std::vector<AsyncError> take_errors();

  /// The work counted so far on this runtime's platform.
  WorkCounts work_done();

  const World& world() const;

 private:
  Owned<RuntimeCore> core_;
};

}  // namespace dagwright
