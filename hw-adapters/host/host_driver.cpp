#include <unistd.h>

#include "dagwright/hw/adapter.hpp"
#include "dagwright/hw/thread_platform.hpp"
#include "dagwright/seams/host_memory.hpp"
#include "handles.hpp"
#include "host_stream.hpp"

namespace dagwright::hw {
namespace {

constexpr const char* device_name = "CPU threads";

struct HostEvent {
  Guarded<HostStream::Mark> mark;
  bool timed;
  Nanoseconds reached_at_ns = 0;
};

DriverTraits traits_for(const DriverRequest& request) {
  DriverTraits traits{device_name, request.devices, request.devices};
  traits.timed_events = request.timed_events;
  traits.has_shared_memory = true;
  traits.compute_units = allowed_cores();
  traits.memory_bytes = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
  return traits;
}

HostStream& stream_of(Stream stream) { return from_handle<HostStream>(stream); }
HostStream::Mark mark_of(DriverEvent event) { return *from_handle<HostEvent>(event).mark.lock(); }

class HostDriver final : public Driver {
 public:
  HostDriver(Platform& platform, const DriverRequest& request)
      : Driver(traits_for(request)), platform_(platform) {}

  void destroy(Stream stream) noexcept override { delete &stream_of(stream); }
  void destroy(DriverEvent event) noexcept override { delete &from_handle<HostEvent>(event); }
  void destroy(Function /*function*/) noexcept override {}

  DriverEvent create_timed_event(DeviceId /*device*/) override { return new_event(true); }
  Nanoseconds time_between(DriverEvent from, DriverEvent to) override {
    return from_handle<HostEvent>(to).reached_at_ns - from_handle<HostEvent>(from).reached_at_ns;
  }

 private:
  Stream do_create_stream(DeviceId /*device*/, Priority /*priority*/) override {
    return to_handle<Stream>(new HostStream(platform_));
  }
  DriverEvent do_create_event(DeviceId /*device*/) override { return new_event(traits().timed_events); }
  DriverEvent new_event(bool timed) {
    return to_handle<DriverEvent>(new HostEvent{Guarded<HostStream::Mark>(platform_), timed});
  }

  void* do_allocate(MemoryKind /*kind*/, DeviceId /*device*/, std::size_t bytes) override {
    return allocate_host_memory(bytes);
  }
  void do_free(MemoryKind /*kind*/, DeviceId /*device*/, void* memory) noexcept override {
    free_host_memory(memory);
  }

  Function do_compile(DeviceId /*device*/, const KernelDefinition& kernel) override {
    if (!kernel.host)
      throw DeviceError("kernel " + kernel.name + " has no host function, which the host device needs");
    return to_handle<Function>(&kernel);
  }

  void do_launch(Stream stream, CommandId /*command*/, const Launch& launch) override {
    stream_of(stream).add(launch);
  }
  void do_copy(Stream stream, CommandId /*command*/, const Copy& copy) override {
    stream_of(stream).add(copy);
  }
  void do_fill(Stream stream, CommandId /*command*/, const Fill& fill) override {
    stream_of(stream).add(fill);
  }

  void do_record(Stream stream, DriverEvent event) override {
    if (from_handle<HostEvent>(event).timed)
      stream_of(stream).add(&from_handle<HostEvent>(event).reached_at_ns);
    const HostStream::Mark tail = stream_of(stream).tail();
    *from_handle<HostEvent>(event).mark.lock() = tail;
  }
  void do_stream_wait(Stream stream, DriverEvent event) override { stream_of(stream).add(mark_of(event)); }
  void do_flush(Stream /*stream*/) override {}

  static bool reached(HostStream::Mark mark) { return mark.stream->reached(mark.items); }
  static void await(HostStream::Mark mark) { mark.stream->await(mark.items); }
  bool do_query(DriverEvent event) override { return reached(mark_of(event)); }
  bool do_query(Stream stream) override { return reached(stream_of(stream).tail()); }
  void do_wait(DriverEvent event) override { await(mark_of(event)); }
  void do_wait(Stream stream) override { await(stream_of(stream).tail()); }

  Platform& platform_;
};

}  // namespace

Adapter host_adapter() {
  return {[] { return std::vector<std::string>{device_name}; },
          [](Platform& platform, const DriverRequest& request) -> std::unique_ptr<Driver> {
            return std::make_unique<HostDriver>(platform, request);
          }};
}

}  // namespace dagwright::hw
