#pragma once

#include <functional>
#include <memory>

#include "dagwright/command.hpp"
#include "dagwright/queue.hpp"
#include "dagwright/runtime.hpp"
#include "dagwright/scheduling/buffer_storage.hpp"
#include "dagwright/scheduling/error_log.hpp"
#include "dagwright/scheduling/residency.hpp"

namespace dagwright {

/// What the runtime lends its scheduler. Both outlive it.
struct Services {
  const World& world;
  ErrorLog& errors;
};

/// Decides when each command goes to the driver or to a host thread. It owns its graph, locks and threads,
/// all made from the `Platform`. Any thread may call it.
///
/// A driver failure after submission goes to the `ErrorLog`, and the command then counts as complete, so
/// that every waiter wakes.
class Scheduler {
 public:
  /// Waits for all commands, then stops its threads.
  virtual ~Scheduler() = default;

  virtual QueueId add_queue(const QueueOptions& options) = 0;
  virtual BufferId add_buffer(const BufferStorage& storage) = 0;
  /// Blocks for the buffer's users. Afterwards the scheduler keeps no reference to its storage.
  virtual void remove_buffer(BufferId buffer) = 0;

  /// Takes the command's operation, and calls `announce` at the point that fixes its order. Every buffer is
  /// already allocated where the command runs and, if a move may be needed, on the host. Throws `InputError`
  /// if a buffer has been removed.
  virtual Completion submit(Command& command) = 0;

  /// Blocks until a submitted `HostAccess` may begin. It lasts until `release`.
  virtual void await_access(Completion access) = 0;
  virtual void release(Completion access) = 0;

  virtual void wait(Completion completion) = 0;
  virtual void wait(QueueId queue) = 0;
  virtual bool is_complete(Completion completion) = 0;
  virtual void flush(QueueId queue) = 0;

  /// Calls `publish` on each of its meters.
  virtual void publish_work() = 0;

  /// Whether a kernel's mask of eliminated arguments is to be looked up at each launch. It is asked once.
  virtual bool splits_kernel_cache() const { return false; }
};

/// It is a class so that `runtime.hpp` can name it without `<memory>`.
struct SchedulerFactory : std::function<std::unique_ptr<Scheduler>(const Services&)> {
  using function::function;
};

/// Tells the observer of a submission, and charges the work that the runtime did to prepare it.
void announce(const World& world, const Command& command, Meter& meter);

/// Throws `InputError`.
[[noreturn]] void refuse_destroyed_buffer();

/// The copy that carries out a move.
Copy copy_for(const BufferStorage& storage, const Move& move);

/// Runs a host task on this thread, tells the observer, and logs what it throws.
void run_host_task(const Services& services, CommandId command, QueueId queue, const HostFunction& body,
                   const Arguments& arguments);
inline void run_host_task(const Services& services, CommandId command, QueueId queue, const HostTask& task) {
  run_host_task(services, command, queue, task.body, task.arguments);
}

/// The same, if there is a body. What it captured is gone before anyone can see the task complete.
inline void run_and_drop(const Services& services, CommandId command, QueueId queue, HostFunction& body,
                         const Arguments& arguments) {
  if (body) run_host_task(services, command, queue, body, arguments);
  body = nullptr;
}
template <class Job>
void run_and_drop(const Services& services, Job& job) {
  run_and_drop(services, job.command, job.queue, job.task.body, job.task.arguments);
}

}  // namespace dagwright
