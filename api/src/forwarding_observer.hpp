#pragma once

#include "dagwright/seams/observer.hpp"

namespace dagwright {

/// Passes every call on to `next`, if there is one. An override calls the function that it overrides.
class ForwardingObserver : public Observer {
 public:
  explicit ForwardingObserver(Observer* next) : next_(next != nullptr ? *next : nobody_) {}

  void queue_created(QueueId queue, const QueueOptions& options) override {
    next_.queue_created(queue, options);
  }
  void buffer_created(BufferId buffer, std::size_t bytes) override { next_.buffer_created(buffer, bytes); }
  void allocated(const void* memory, std::size_t bytes, MemoryKind kind, DeviceId device) override {
    next_.allocated(memory, bytes, kind, device);
  }
  void freed(const void* memory) override { next_.freed(memory); }
  void flushed(QueueId queue) override { next_.flushed(queue); }
  void queried(CommandId command) override { next_.queried(command); }
  Stopwatch* stopwatch_for(const Command& command, DeviceId device) override {
    return next_.stopwatch_for(command, device);
  }
  void submitted(ThreadId thread, const Command& command) override { next_.submitted(thread, command); }
  void issued(CommandId command) override { next_.issued(command); }
  void started(CommandId command) override { next_.started(command); }
  void started_on_host(ThreadId thread, CommandId command) override {
    next_.started_on_host(thread, command);
  }
  void finished(CommandId command) override { next_.finished(command); }
  void blocked(ThreadId thread, const Wait& wait) override { next_.blocked(thread, wait); }
  void unblocked(ThreadId thread) override { next_.unblocked(thread); }
  void sketch_with(const Sketcher& sketcher) override { next_.sketch_with(sketcher); }
  void runtime_ending() override { next_.runtime_ending(); }
  void runtime_ended() override { next_.runtime_ended(); }
  void named(Named kind, std::uint64_t id, std::string_view name) override { next_.named(kind, id, name); }
  void tidies_up(ThreadId thread) override { next_.tidies_up(thread); }
  void lock_taken(ThreadId thread, std::uint64_t lock) override { next_.lock_taken(thread, lock); }
  void lock_dropped(std::uint64_t lock) override { next_.lock_dropped(lock); }
  void signalled(std::uint64_t object) override { next_.signalled(object); }

 private:
  Observer nobody_;
  Observer& next_;
};

}  // namespace dagwright
