#pragma once

#include <memory>
#include <utility>

#include "dagwright/scheduling/scheduler.hpp"
#include "dagwright/seams/driver.hpp"
#include "dagwright/seams/platform.hpp"

namespace dagwright::test {

// Each passes everything on. A test plants a fault by overriding one call.

class SchedulerDouble : public Scheduler {
 public:
  explicit SchedulerDouble(std::unique_ptr<Scheduler> real) : real_(std::move(real)) {}

  QueueId add_queue(const QueueOptions& options) override { return real_->add_queue(options); }
  BufferId add_buffer(const BufferStorage& storage) override { return real_->add_buffer(storage); }
  void remove_buffer(BufferId buffer) override { real_->remove_buffer(buffer); }
  Completion submit(Command& command) override { return real_->submit(command); }
  void await_access(Completion access) override { real_->await_access(access); }
  void release(Completion access) override { real_->release(access); }
  void wait(Completion completion) override { real_->wait(completion); }
  void wait(QueueId queue) override { real_->wait(queue); }
  bool is_complete(Completion completion) override { return real_->is_complete(completion); }
  void flush(QueueId queue) override { real_->flush(queue); }
  void publish_work() override { real_->publish_work(); }
  bool splits_kernel_cache() const override { return real_->splits_kernel_cache(); }

 private:
  std::unique_ptr<Scheduler> real_;
};

/// Around a platform of fibers.
class PlatformDouble : public Interleaver, public Platform {
 public:
  explicit PlatformDouble(Platform& real) : Platform(this), real_(real), fibers_(*real.interleaver()) {}

  using Platform::spawn;
  ThreadId spawn(std::string name, std::function<void()> body, ThreadRole role) override {
    return real_.spawn(std::move(name), std::move(body), role);
  }
  void join(ThreadId thread) override { real_.join(thread); }
  ThreadId current_thread() override { return real_.current_thread(); }
  unsigned cores() const override { return real_.cores(); }
  Nanoseconds now() override { return real_.now(); }
  void work(Nanoseconds time_ns) override { real_.work(time_ns); }
  void sleep(Nanoseconds time_ns) override { real_.sleep(time_ns); }
  void poll_until(const std::function<bool()>& done) override { real_.poll_until(done); }

  SharedId attach(SharedContents contents) override { return fibers_.attach(contents); }
  void detach(SharedId object) override { fibers_.detach(object); }
  void glance(SharedId object) override { fibers_.glance(object); }
  void lock(SharedId object) override { fibers_.lock(object); }
  void lock_uncontended(SharedId object) override { fibers_.lock_uncontended(object); }
  void unlock(SharedId object) override { fibers_.unlock(object); }
  void lock_when(SharedId object, SharedId condition, const std::function<bool()>& ready) override {
    fibers_.lock_when(object, condition, ready);
  }
  void notify(SharedId condition, bool all) override { fibers_.notify(condition, all); }
  void yield() override { fibers_.yield(); }
  bool choose(bool guess) override { return fibers_.choose(guess); }
  bool has_tiny_limits() override { return fibers_.has_tiny_limits(); }
  void charge(Work kind, std::uint64_t count) override { fibers_.charge(kind, count); }
  StateWriter* begin_checkpoint() override { return fibers_.begin_checkpoint(); }
  void end_checkpoint(const Knowledge& earlier, std::string_view label) override {
    fibers_.end_checkpoint(earlier, label);
  }
  Knowledge knowledge() override { return fibers_.knowledge(); }

 private:
  Platform& real_;
  Interleaver& fibers_;
};

class DriverDouble : public Driver {
 public:
  /// Asked before each call that can fail. It may throw or, for a call that adds work, say no to skip it.
  using Gate = std::function<bool(DriverCall call)>;

  DriverDouble(Driver& real, Gate gate) : Driver(real.traits()), real_(real), gate_(std::move(gate)) {}

  /// Streams, events, functions, plans and allocations.
  int objects_alive() const { return objects_alive_; }

  void destroy(Stream stream) noexcept override { one_fewer().destroy(stream); }
  void destroy(DriverEvent event) noexcept override { one_fewer().destroy(event); }
  void destroy(Function function) noexcept override { one_fewer().destroy(function); }
  void destroy_plan(BatchPlan plan) noexcept override { one_fewer().destroy_plan(plan); }

 private:
  Driver& one_fewer() {
    --objects_alive_;
    return real_;
  }
  Driver& asked_to_make(DriverCall call) {
    gate_(call);
    ++objects_alive_;
    return real_;
  }
  Driver& asked(DriverCall call) {
    gate_(call);
    return real_;
  }

  Stream do_create_stream(DeviceId device, Priority priority) override {
    return asked_to_make(DriverCall::stream_create).create_stream(device, priority);
  }
  DriverEvent do_create_event(DeviceId device) override {
    return asked_to_make(DriverCall::event_create).create_event(device);
  }
  void* do_allocate(MemoryKind kind, DeviceId device, std::size_t bytes) override {
    return asked_to_make(DriverCall::allocate).allocate(kind, device, bytes);
  }
  void do_free(MemoryKind kind, DeviceId device, void* memory) noexcept override {
    one_fewer().free(kind, device, memory);
  }
  Function do_compile(DeviceId device, const KernelDefinition& kernel) override {
    return asked_to_make(DriverCall::compile).compile(device, kernel);
  }
  void do_launch(Stream stream, CommandId command, const Launch& launch) override {
    asked(DriverCall::launch).launch(stream, command, launch);
  }
  void do_copy(Stream stream, CommandId command, const Copy& copy) override {
    asked(DriverCall::copy).copy(stream, command, copy);
  }
  void do_fill(Stream stream, CommandId command, const Fill& fill) override {
    asked(DriverCall::fill).fill(stream, command, fill);
  }
  BatchPlan do_instantiate(DeviceId device, const Batch& batch) override {
    return asked_to_make(DriverCall::batch_instantiate).instantiate(device, batch);
  }
  void do_launch_batch(Stream stream, BatchPlan plan, const Batch& batch) override {
    asked(DriverCall::batch_launch).launch_batch(stream, plan, batch);
  }
  void do_record(Stream stream, DriverEvent event) override {
    asked(DriverCall::event_record).record(stream, event);
  }
  void do_stream_wait(Stream stream, DriverEvent event) override {
    if (gate_(DriverCall::stream_wait)) real_.stream_wait(stream, event);
  }
  void do_flush(Stream stream) override {
    if (gate_(DriverCall::flush)) real_.flush(stream);
  }
  bool do_query(DriverEvent event) override { return asked(DriverCall::event_query).query(event); }
  bool do_query(Stream stream) override { return asked(DriverCall::stream_query).query(stream); }
  void do_wait(DriverEvent event) override { asked(DriverCall::event_wait).wait(event); }
  void do_wait(Stream stream) override { asked(DriverCall::stream_synchronize).wait(stream); }

  Driver& real_;
  Gate gate_;
  int objects_alive_ = 0;
};

}  // namespace dagwright::test
