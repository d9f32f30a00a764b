#pragma once

#include <cstdint>
#include <vector>

#include "dagwright/command_group.hpp"
#include "dagwright/error.hpp"
#include "dagwright/ids.hpp"

namespace dagwright {

enum class Priority : std::uint8_t { low, normal, high };

struct QueueOptions {
  bool in_order = false;
  DeviceId device{};
  Priority priority = Priority::normal;
};

/// A plain handle, valid while its runtime lives. Any thread may call it.
class Queue {
 public:
  /// Under the scheduler `native` it never waits for a dependency. A group can be submitted once.
  Event submit(CommandGroup& group, Origin origin = Origin::here()) const;
  Event submit(CommandGroup&& group, Origin origin = Origin::here()) const { return submit(group, origin); }

  /// Blocks until all that the queue has been given so far is complete. Throws `DeviceError` once the device
  /// has failed.
  void wait(Origin origin = Origin::here()) const;

  /// Waits, then rethrows the oldest exception that escaped one of the queue's host tasks, if any.
  void wait_and_throw(Origin origin = Origin::here()) const;

  /// Makes the queue's ready commands start.
  void flush() const;

  QueueId id() const { return id_; }
  DeviceId device() const { return device_; }

 private:
  friend class Runtime;
  Queue(RuntimeCore& core, QueueId id, DeviceId device) : core_(&core), id_(id), device_(device) {}

  RuntimeCore* core_;
  QueueId id_;
  DeviceId device_;
};

}  // namespace dagwright
