#pragma once

#include <cstdint>
#include <string_view>

#include "dagwright/command.hpp"
#include "dagwright/ids.hpp"
#include "dagwright/runtime.hpp"
#include "dagwright/seams/platform.hpp"
#include "dagwright/seams/sketch.hpp"

namespace dagwright {

/// What a thread is blocked on, or which call that should not block it is in. The last three are the
/// program's own synchronisation, which only a program that chooses to can report.
struct Wait {
  enum class Kind : std::uint8_t {
    submit,
    release,
    other_call,
    event,
    poll,
    accessor,
    queue,
    buffer,
    lock,
    flag,
    channel
  };

  Kind kind = Kind::event;
  std::uint64_t object = 0;  ///< A `CommandId`, `QueueId` or `BufferId`, or the program's number for a lock.
  Origin origin;
  std::string_view name;  ///< Of a lock, flag or channel; valid during the call.
};

/// Otherwise it is a call that should not block.
constexpr bool is_meant_to_block(Wait::Kind kind) { return kind > Wait::Kind::other_call; }
constexpr bool is_programs_own(Wait::Kind kind) { return kind >= Wait::Kind::lock; }

enum class Named : std::uint8_t { thread, queue, buffer };

/// The third seam, absent by default. It is called from any thread, sometimes under the runtime's locks, so
/// it must not call the runtime or block on a `Platform` primitive.
class Observer {
 public:
  virtual ~Observer() = default;

  virtual void queue_created(QueueId /*queue*/, const QueueOptions& /*options*/) {}
  /// The id of a destroyed buffer may be used again.
  virtual void buffer_created(BufferId /*buffer*/, std::size_t /*bytes*/) {}
  virtual void allocated(const void* /*memory*/, std::size_t /*bytes*/, MemoryKind /*kind*/,
                         DeviceId /*device*/) {}
  virtual void freed(const void* /*memory*/) {}
  virtual void flushed(QueueId /*queue*/) {}
  /// The program asked whether the command is complete, and it was not.
  virtual void queried(CommandId /*command*/) {}

  /// Asked by the submitting thread just before the submission of a command for the device, which may have no
  /// id yet. Null leaves it untimed, and is the only answer for a barrier.
  virtual Stopwatch* stopwatch_for(const Command& /*command*/, DeviceId /*device*/) { return nullptr; }

  /// Called at the point that fixes the command's place in the order of submission, so by one thread at a
  /// time.
  virtual void submitted(ThreadId /*thread*/, const Command& /*command*/) {}
  /// The driver has been given the command.
  virtual void issued(CommandId /*command*/) {}
  /// From the modelled driver; real devices do not say.
  virtual void started(CommandId /*command*/) {}
  /// A host task began, or a host accessor was granted.
  virtual void started_on_host(ThreadId /*thread*/, CommandId /*command*/) {}
  virtual void finished(CommandId /*command*/) {}

  virtual void blocked(ThreadId /*thread*/, const Wait& /*wait*/) {}
  virtual void unblocked(ThreadId /*thread*/) {}

  /// A scheduler may offer to draw its graph, and withdraws the offer with an empty function.
  virtual void sketch_with(const Sketcher& /*sketcher*/) {}

  /// The runtime is about to wait for all its commands, and then to destroy its streams.
  virtual void runtime_ending() {}
  /// The last call, once the runtime's threads have ended.
  virtual void runtime_ended() {}

  // Only a program that chooses to calls these. A thread that it names releases its own accessors.
  virtual void named(Named /*kind*/, std::uint64_t /*id*/, std::string_view /*name*/) {}
  /// From now on the current thread only frees what the program has finished with, so its waits are not the
  /// program's.
  virtual void tidies_up(ThreadId /*thread*/) {}
  virtual void lock_taken(ThreadId /*thread*/, std::uint64_t /*lock*/) {}
  virtual void lock_dropped(std::uint64_t /*lock*/) {}
  /// The current thread is about to unlock, set or send on what a `Wait` would name by that number.
  virtual void signalled(std::uint64_t /*object*/) {}
};

/// Reports the calling thread as blocked for as long as this lives.
class ObservedWait {
 public:
  ObservedWait(const World& world, const Wait& wait) : observer_(world.observer) {
    if (observer_ == nullptr) return;
    thread_ = world.platform.current_thread();
    observer_->blocked(thread_, wait);
  }
  ObservedWait(const ObservedWait&) = delete;
  ObservedWait& operator=(const ObservedWait&) = delete;
  ~ObservedWait() {
    if (observer_ != nullptr) observer_->unblocked(thread_);
  }

 private:
  Observer* observer_;
  ThreadId thread_{};
};

}  // namespace dagwright
