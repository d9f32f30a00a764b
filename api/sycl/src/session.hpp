#pragma once

#include <sys/types.h>

#include <atomic>

#include "dagwright/dagwright.hpp"
#include "dagwright/seams/driver.hpp"
#include "devices.hpp"
#include "duty.hpp"
#include "queue_pool.hpp"
#include "reaper.hpp"

namespace sycl::detail {

/// The process's device and runtime. It is never destroyed, since a program's global buffers and queues may
/// outlive any other object. Any thread may call it.
class Session {
 public:
  /// Opens the device at the first call. Throws `sycl::exception`.
  static Session& get();

  dagwright::Runtime& runtime() { return runtime_; }
  const dagwright::DriverTraits& traits() const { return runtime_.world().driver.traits(); }
  bool is_on_gpu() const { return is_on_gpu_; }
  int gpu_number() const { return static_cast<int>(choice_.number); }
  /// Whether the device tells the program that it is a GPU.
  bool appears_as_gpu() const { return is_on_gpu_ || poses_as_gpu_; }
  std::size_t local_memory_bytes() const;

  QueuePool& queues() { return queues_; }

  /// Has another thread run `release`, which waits for commands and then frees about `bytes`.
  void release_later(std::size_t bytes, std::move_only_function<void()> release,
                     Reaper::Pause longest = Reaper::Pause::until_there_is_room);

  /// Makes the wait for all commands come before the exit handlers that have been registered so far.
  static void finish_first_at_exit();

  std::atomic<std::size_t> accessors_held = 0;
  std::atomic<std::size_t> host_tasks_pending = 0;

 private:
  Session();
  void finish();

  pid_t process_;
  bool poses_as_gpu_;
  dagwright::DeviceChoice choice_;
  dagwright::Machine machine_;
  bool is_on_gpu_;
  dagwright::Runtime runtime_;
  Reaper reaper_;
  QueuePool queues_;
};

}  // namespace sycl::detail
