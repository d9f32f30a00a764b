#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <memory>
#include <tuple>

#include "dagwright/hw/adapter.hpp"
#include "device.hpp"
#include "graph.hpp"
#include "handles.hpp"
#include "stream_callback.hpp"

namespace dagwright::hw::gpu {
namespace {

using vendor::ContextScope;
using vendor::NativeEvent;
using vendor::NativeStream;

/// A driver object and the context that must be current to use it.
template <class Object>
struct InContext {
  vendor::Context context;
  Object object;
};

using StreamRecord = InContext<NativeStream>;
using EventRecord = InContext<NativeEvent>;
using PlanRecord = InContext<GraphPlan>;
using Devices = std::vector<std::unique_ptr<Device>>;

template <class Record, class Handle, class Use>
auto with(Handle handle, const Use& use) {
  auto& record = from_handle<Record>(handle);
  const ContextScope scope(record.context);
  return use(record.object);
}

/// For a call that adds work to the stream.
template <class Call>
void add_to(Stream stream, const char* action, const Call& call) {
  check(with<StreamRecord>(stream, call), action);
}

NativeEvent native_of(DriverEvent event) { return from_handle<EventRecord>(event).object; }

// A kernel's fault shows at whichever call comes next, so a wait or query does not blame itself.
constexpr const char* earlier_work = "work on the device";

bool is_done(vendor::Result result) {
  if (result != vendor::not_ready) check(result, earlier_work);
  return result == vendor::success;
}

std::vector<std::string> list_devices() {
  std::vector<std::string> names(vendor::count_devices());
  for (int ordinal = 0; ordinal < std::ssize(names); ++ordinal)
    names[ordinal] = vendor::describe(ordinal).name;
  return names;
}

void enable_peer_access(const Devices& devices) {
  for (const auto& device : devices) {
    const ContextScope scope(device->context());
    for (const auto& peer : devices) {
      if (peer == device) continue;
      const vendor::Result result = vendor::enable_peer(peer->context(), 0);
      if (result != vendor::peer_already_enabled)
        check(result, "enabling peer access, which a shared context needs,");
    }
  }
}

class GpuDriver final : public Driver {
 public:
  GpuDriver(DriverTraits traits, Devices devices) : Driver(std::move(traits)), devices_(std::move(devices)) {}

  void destroy(Stream stream) noexcept override {
    std::ignore = with<StreamRecord>(stream, vendor::destroy_stream);
    delete &from_handle<StreamRecord>(stream);
  }
  void destroy(DriverEvent event) noexcept override {
    std::ignore = with<EventRecord>(event, vendor::destroy_event);
    delete &from_handle<EventRecord>(event);
  }
  void destroy(Function function) noexcept override { delete &from_handle<LoadedKernel>(function); }
  void destroy_plan(BatchPlan plan) noexcept override {
    const ContextScope scope(from_handle<PlanRecord>(plan).context);
    delete &from_handle<PlanRecord>(plan);
  }

  DriverEvent create_timed_event(DeviceId device) override { return new_event(device, true); }

  Nanoseconds time_between(DriverEvent from, DriverEvent to) override {
    float time_ms = 0;
    const ContextScope scope(from_handle<EventRecord>(from).context);
    check(vendor::milliseconds_between(&time_ms, native_of(from), native_of(to)), "reading an event's time");
    return std::llround(1e6 * time_ms);
  }

 private:
  Device& physical(DeviceId device) const { return *devices_[index_of(device) % devices_.size()]; }

  Stream do_create_stream(DeviceId device, Priority priority) override {
    const ContextScope scope(physical(device).context());
    int least = 0;
    int greatest = 0;
    check(vendor::priority_range(&least, &greatest), "asking for the streams' priorities");
    // Normal is the default, as the program's own streams have it. On NVIDIA's GPUs that is also the least.
    const std::array levels{least, 0, greatest};
    NativeStream stream = nullptr;
    check(vendor::create_stream(&stream, vendor::non_blocking_stream, levels.at(index_of(priority))),
          "creating a stream");
    return to_handle<Stream>(new StreamRecord{physical(device).context(), stream});
  }

  DriverEvent do_create_event(DeviceId device) override { return new_event(device, traits().timed_events); }

  DriverEvent new_event(DeviceId device, bool timed) {
    const ContextScope scope(physical(device).context());
    NativeEvent event = nullptr;
    check(vendor::create_event(&event, timed ? 0 : vendor::untimed_event), "creating an event");
    return to_handle<DriverEvent>(new EventRecord{physical(device).context(), event});
  }

  void* do_allocate(MemoryKind kind, DeviceId device, std::size_t bytes) override {
    const ContextScope scope(physical(device).context());
    const bool pinned = kind == MemoryKind::pinned;
    void* memory = nullptr;
    const auto allocate = pinned                       ? vendor::allocate_pinned
                          : kind == MemoryKind::shared ? vendor::allocate_managed
                                                       : vendor::allocate;
    vendor::Result result = allocate(&memory, bytes);
    if (result != vendor::success)
      throw_failure(result, ("allocating " + std::to_string(bytes) + " bytes").c_str());
    if (pinned) return std::memset(memory, 0, bytes);
    result = physical(device).zero(memory, bytes);
    if (result != vendor::success) std::ignore = vendor::free(memory);
    check(result, "zeroing new memory");
    return memory;
  }

  void do_free(MemoryKind kind, DeviceId device, void* memory) noexcept override {
    const ContextScope scope(physical(device).context());
    std::ignore = kind == MemoryKind::pinned ? vendor::free_pinned(memory) : vendor::free(memory);
  }

  Function do_compile(DeviceId device, const KernelDefinition& kernel) override {
    return to_handle<Function>(new LoadedKernel(physical(device).load(kernel)));
  }

  void do_launch(Stream stream, CommandId /*command*/, const Launch& launch) override {
    const auto& kernel = from_handle<const LoadedKernel>(launch.function);
    if (launch.calls_back) {
      return with<StreamRecord>(stream, [&](NativeStream native) {
        call_on_stream(kernel.on_stream, kernel.name, native, launch.arguments);
      });
    }
    KernelParameters parameters(launch);
    const vendor::Result result =
        with<StreamRecord>(stream, [&](NativeStream native) { return parameters.launch(native); });
    if (result != vendor::success) throw_failure(result, ("launching kernel " + kernel.name).c_str());
  }

  void do_copy(Stream stream, CommandId /*command*/, const Copy& copy) override {
    add_to(stream, "a copy", [&](NativeStream native) { return vendor::copy(copy, native); });
  }

  void do_fill(Stream stream, CommandId /*command*/, const Fill& fill) override {
    add_to(stream, "a fill", [&, to = vendor::address_of(fill.to)](NativeStream native) {
      if (fill.pattern_bytes == 1)
        return vendor::fill_8(to, static_cast<unsigned char>(fill.pattern), fill.count(), native);
      if (fill.pattern_bytes == 2)
        return vendor::fill_16(to, static_cast<unsigned short>(fill.pattern), fill.count(), native);
      return vendor::fill_32(to, fill.pattern, fill.count(), native);
    });
  }

  BatchPlan do_instantiate(DeviceId device, const Batch& batch) override {
    const ContextScope scope(physical(device).context());
    return to_handle<BatchPlan>(
        new PlanRecord{physical(device).context(), GraphPlan(physical(device).context(), batch)});
  }

  void do_launch_batch(Stream stream, BatchPlan plan, const Batch& batch) override {
    with<StreamRecord>(stream, [&](NativeStream native) {
      from_handle<PlanRecord>(plan).object.graph_for(batch).launch(native, batch);
    });
  }

  void do_record(Stream stream, DriverEvent event) override {
    add_to(stream, "recording an event",
           [&](NativeStream native) { return vendor::record_event(native_of(event), native); });
  }

  void do_stream_wait(Stream stream, DriverEvent event) override {
    add_to(stream, "making a stream wait",
           [&](NativeStream native) { return vendor::stream_wait(native, native_of(event), 0); });
  }

  void do_flush(Stream /*stream*/) override {}
  bool do_query(DriverEvent event) override { return is_done(with<EventRecord>(event, vendor::query_event)); }
  bool do_query(Stream stream) override { return is_done(with<StreamRecord>(stream, vendor::query_stream)); }
  void do_wait(DriverEvent event) override {
    check(with<EventRecord>(event, vendor::await_event), earlier_work);
  }
  void do_wait(Stream stream) override {
    check(with<StreamRecord>(stream, vendor::await_stream), earlier_work);
  }

  Devices devices_;
};

std::unique_ptr<Driver> open(Platform& /*platform*/, const DriverRequest& request) {
  const std::uint32_t count =
      std::min(request.devices, static_cast<std::uint32_t>(vendor::count_devices()) - request.first_device);
  Devices devices;
  while (devices.size() < count)
    devices.push_back(std::make_unique<Device>(request.first_device + devices.size()));
  if (request.shared_context) enable_peer_access(devices);

  const DeviceFacts& first = devices.front()->facts();
  DriverTraits traits{first.name, request.devices, count, first.resident_threads};
  traits.driver_version = first.driver_version;
  traits.compute_units = first.compute_units;
  traits.memory_bytes = first.memory_bytes;
  traits.batches = vendor::has_batches;
  traits.pageable_copy_blocks = true;
  traits.has_shared_memory = true;
  traits.timed_events = request.timed_events;
  return std::make_unique<GpuDriver>(std::move(traits), std::move(devices));
}

constexpr Adapter adapter{list_devices, open};

}  // namespace
}  // namespace dagwright::hw::gpu

const dagwright::hw::Adapter* dagwright_adapter() { return &dagwright::hw::gpu::adapter; }
