#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <vector>

#include "dagwright/runtime.hpp"
#include "dagwright/scheduling/scheduler.hpp"
#include "dagwright/seams/atomic.hpp"
#include "kernel_cache.hpp"
#include "untracked_memory.hpp"

namespace dagwright {

/// What stands behind the public handles, the same under every scheduler.
class RuntimeCore {
 public:
  RuntimeCore(const World& given, const SchedulerFactory& make_scheduler);
  RuntimeCore(const RuntimeCore&) = delete;
  RuntimeCore& operator=(const RuntimeCore&) = delete;
  ~RuntimeCore();

  /// Throws `InputError` unless the driver has the device.
  void require(DeviceId device) const;
  /// Throws `InputError` unless the buffer is this runtime's.
  void require(const BufferStorage& storage) const;

  /// Numbers the command if someone observes it and the caller gave it no id, then schedules it.
  Event submit(Command& command);

  const World world;
  ErrorLog errors;
  UntrackedMemory memory;
  KernelCache kernels;
  std::unique_ptr<Scheduler> scheduler;
  const bool splits_kernel_cache;

 private:
  alignas(64) Atomic<std::uint64_t> commands_numbered_;  ///< Apart from what workers read.
};

}  // namespace dagwright
