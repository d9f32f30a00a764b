// Memory is shared virtual memory, so that sub-ranges are plain pointers and disjoint ones may be used from
// several queues at once, which OpenCL leaves undefined for one `cl_mem`.

#include "opencl_api.hpp"

#include <CL/cl_ext.h>

#include <algorithm>
#include <array>
#include <functional>
#include <map>
#include <mutex>

#include "dagwright/hw/adapter.hpp"
#include "handles.hpp"
#include "opencl_kernels.hpp"
#include "stream_callback.hpp"

namespace dagwright::hw::opencl {
namespace {

/// OpenCL events are used once, so recording puts a new one in the slot. Waiters keep the one they found.
class EventSlot {
 public:
  using Shared = std::shared_ptr<_cl_event>;

  void set(Shared event) {
    const std::scoped_lock lock(mutex_);
    event_.swap(event);
  }
  Shared get() {
    const std::scoped_lock lock(mutex_);
    return event_;
  }

 private:
  std::mutex mutex_;
  Shared event_;
};

using Enqueue = std::function<void(cl_command_queue, const Launch&)>;

struct StreamRecord {
  OwnedQueue queue;
  std::mutex mutex;
  EventSlot::Shared tail;  ///< A marker after all the queue's work, if a query has needed one.
};

cl_command_queue queue_of(Stream stream) { return from_handle<StreamRecord>(stream).queue.get(); }

OwnedEvent enqueue_marker(cl_command_queue queue) {
  cl_event marker = nullptr;
  check(clEnqueueMarkerWithWaitList(queue, 0, nullptr, &marker), "clEnqueueMarkerWithWaitList");
  return OwnedEvent(marker);
}

bool is_complete(cl_event event) {
  cl_int status = CL_QUEUED;
  check(clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, nullptr),
        "clGetEventInfo");
  if (status < 0) check(status, "a command");
  // Only a wait is a synchronisation point, after which the host may read what the device wrote.
  if (status == CL_COMPLETE) check(clWaitForEvents(1, &event), "clWaitForEvents");
  return status == CL_COMPLETE;
}

Nanoseconds end_of(DriverEvent event) {
  cl_ulong end_ns = 0;
  check(clGetEventProfilingInfo(from_handle<EventSlot>(event).get().get(), CL_PROFILING_COMMAND_END,
                                sizeof end_ns, &end_ns, nullptr),
        "clGetEventProfilingInfo");
  return static_cast<Nanoseconds>(end_ns);
}

bool has_memory(cl_device_id device, cl_device_svm_capabilities kind) {
  return (device_info<cl_device_svm_capabilities>(device, CL_DEVICE_SVM_CAPABILITIES) & kind) != 0;
}

/// GPUs come first.
std::vector<cl_device_id> usable_devices() {
  constexpr cl_uint most = 64;
  std::array<cl_platform_id, most> platforms{};
  cl_uint platform_count = 0;
  if (clGetPlatformIDs(most, platforms.data(), &platform_count) != CL_SUCCESS) platform_count = 0;
  std::vector<cl_device_id> usable;
  for (cl_platform_id platform : std::span(platforms).first(std::min(most, platform_count))) {
    std::array<cl_device_id, most> devices{};
    cl_uint count = 0;
    if (clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, most, devices.data(), &count) != CL_SUCCESS) continue;
    std::copy_if(devices.begin(), devices.begin() + std::min(most, count), std::back_inserter(usable),
                 [](cl_device_id device) { return has_memory(device, CL_DEVICE_SVM_COARSE_GRAIN_BUFFER); });
  }
  if (usable.empty()) {
    throw DeviceError(
        "no OpenCL device with shared virtual memory; install your GPU's OpenCL driver or, for the CPU, PoCL "
        "(Debian: pocl-opencl-icd)");
  }
  std::ranges::stable_partition(usable, [](cl_device_id device) {
    return (device_info<cl_device_type>(device, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_GPU) != 0;
  });
  return usable;
}

/// One for each set of devices, for the life of the process. NVIDIA's driver never frees a context that has
/// filled shared memory, and each holds half a gigabyte of the device.
cl_context context_for(const std::vector<cl_device_id>& devices) {
  static std::mutex mutex;
  // Never destroyed, so that a leak checker still reaches the contexts at exit.
  static auto& contexts = *new std::map<std::vector<cl_device_id>, cl_context>;
  const std::scoped_lock lock(mutex);
  cl_context& context = contexts[devices];
  cl_int status = CL_SUCCESS;
  if (context == nullptr)
    context = clCreateContext(nullptr, static_cast<cl_uint>(devices.size()), devices.data(), nullptr, nullptr,
                              &status);
  check(status, "clCreateContext");
  return context;
}

class OpenclDriver final : public Driver {
 public:
  OpenclDriver(DriverTraits traits, std::vector<cl_device_id> devices)
      : Driver(std::move(traits)),
        devices_(std::move(devices)),
        context_(context_for(devices_)),
        zeroing_queue_(make_queue({}, Priority::normal)),
        kernels_(context_) {}

  void destroy(Stream stream) noexcept override { delete &from_handle<StreamRecord>(stream); }
  void destroy(DriverEvent event) noexcept override { delete &from_handle<EventSlot>(event); }
  void destroy(Function function) noexcept override { delete &from_handle<Enqueue>(function); }

  Nanoseconds time_between(DriverEvent from, DriverEvent to) override { return end_of(to) - end_of(from); }

 private:
  cl_device_id physical(DeviceId device) const { return devices_[index_of(device) % devices_.size()]; }

  OwnedQueue make_queue(DeviceId device, Priority priority) const {
    constexpr std::array<cl_queue_properties, 3> levels{CL_QUEUE_PRIORITY_LOW_KHR, CL_QUEUE_PRIORITY_MED_KHR,
                                                        CL_QUEUE_PRIORITY_HIGH_KHR};
    const bool takes_hints =
        device_text(physical(device), CL_DEVICE_EXTENSIONS).contains("cl_khr_priority_hints");
    const std::array<cl_queue_properties, 5> properties{
        CL_QUEUE_PROPERTIES, traits().timed_events ? CL_QUEUE_PROFILING_ENABLE : cl_queue_properties{},
        takes_hints ? CL_QUEUE_PRIORITY_KHR : cl_queue_properties{}, levels.at(index_of(priority)), 0};
    cl_int status = CL_SUCCESS;
    OwnedQueue queue(
        clCreateCommandQueueWithProperties(context_, physical(device), properties.data(), &status));
    check(status, "clCreateCommandQueueWithProperties");
    return queue;
  }

  /// Adds work to the stream, and forgets a tail marker that does not cover it.
  template <class Add>
  static void extend(Stream stream, const Add& enqueue) {
    auto& record = from_handle<StreamRecord>(stream);
    enqueue(record.queue.get());
    const std::scoped_lock lock(record.mutex);
    record.tail.reset();
  }

  Stream do_create_stream(DeviceId device, Priority priority) override {
    return to_handle<Stream>(new StreamRecord{make_queue(device, priority), {}, {}});
  }
  DriverEvent do_create_event(DeviceId /*device*/) override { return to_handle<DriverEvent>(new EventSlot); }

  void* do_allocate(MemoryKind kind, DeviceId /*device*/, std::size_t bytes) override {
    const cl_svm_mem_flags grain = kind == MemoryKind::pinned ? CL_MEM_SVM_FINE_GRAIN_BUFFER : 0;
    void* const memory = clSVMAlloc(context_, CL_MEM_READ_WRITE | grain, bytes, 0);
    if (memory == nullptr)
      throw DeviceError("clSVMAlloc failed: no room for " + std::to_string(bytes) + " bytes");
    const cl_uchar zero = 0;
    cl_int status = clEnqueueSVMMemFill(zeroing_queue_.get(), memory, &zero, 1, bytes, 0, nullptr, nullptr);
    if (status == CL_SUCCESS) status = clFinish(zeroing_queue_.get());
    if (status != CL_SUCCESS) clSVMFree(context_, memory);
    check(status, "zeroing new memory");
    return memory;
  }

  void do_free(MemoryKind /*kind*/, DeviceId /*device*/, void* memory) noexcept override {
    clSVMFree(context_, memory);
  }

  Function do_compile(DeviceId device, const KernelDefinition& kernel) override {
    if (kernel.on_stream) {
      return to_handle<Function>(new Enqueue(
          [callback = kernel.on_stream, name = kernel.name](cl_command_queue queue, const Launch& launch) {
            call_on_stream(callback, name, queue, launch.arguments);
          }));
    }
    return to_handle<Function>(
        new Enqueue(std::bind_front(&SharedKernel::enqueue, &kernels_.load(physical(device), kernel))));
  }

  void do_launch(Stream stream, CommandId /*command*/, const Launch& launch) override {
    extend(stream, [&](cl_command_queue queue) { from_handle<Enqueue>(launch.function)(queue, launch); });
  }

  void do_copy(Stream stream, CommandId /*command*/, const Copy& copy) override {
    // NVIDIA's driver may read a pageable source during the call, whatever the queue still waits for. So an
    // earlier copy into that memory has to be over by then.
    extend(stream, [&](cl_command_queue queue) {
      check(clEnqueueSVMMemcpy(queue, copy.pageable ? CL_TRUE : CL_FALSE, copy.to, copy.from, copy.bytes, 0,
                               nullptr, nullptr),
            "clEnqueueSVMMemcpy");
    });
  }

  void do_fill(Stream stream, CommandId /*command*/, const Fill& fill) override {
    extend(stream, [&](cl_command_queue queue) {
      check(clEnqueueSVMMemFill(queue, fill.to, &fill.pattern, fill.pattern_bytes, fill.bytes, 0, nullptr,
                                nullptr),
            "clEnqueueSVMMemFill");
    });
  }

  void do_record(Stream stream, DriverEvent event) override {
    from_handle<EventSlot>(event).set(enqueue_marker(queue_of(stream)));
  }

  void do_stream_wait(Stream stream, DriverEvent event) override {
    const EventSlot::Shared awaited = from_handle<EventSlot>(event).get();
    cl_event native = awaited.get();
    extend(stream, [&](cl_command_queue queue) {
      check(clEnqueueBarrierWithWaitList(queue, 1, &native, nullptr), "clEnqueueBarrierWithWaitList");
    });
  }

  void do_flush(Stream stream) override { check(clFlush(queue_of(stream)), "clFlush"); }
  bool do_query(DriverEvent event) override { return is_complete(from_handle<EventSlot>(event).get().get()); }

  /// A queue cannot be asked, so this asks a marker, which has to be flushed to complete at all.
  bool do_query(Stream stream) override {
    auto& record = from_handle<StreamRecord>(stream);
    const std::scoped_lock lock(record.mutex);
    if (!record.tail) {
      record.tail = enqueue_marker(record.queue.get());
      do_flush(stream);
    }
    return is_complete(record.tail.get());
  }

  void do_wait(DriverEvent event) override {
    const EventSlot::Shared awaited = from_handle<EventSlot>(event).get();
    cl_event native = awaited.get();
    check(clWaitForEvents(1, &native), "clWaitForEvents");
  }
  void do_wait(Stream stream) override { check(clFinish(queue_of(stream)), "clFinish"); }

  std::vector<cl_device_id> devices_;
  cl_context context_;
  OwnedQueue zeroing_queue_;
  KernelStore kernels_;
};

std::vector<std::string> list_devices() {
  std::vector<std::string> names;
  for (cl_device_id device : usable_devices()) names.push_back(device_text(device, CL_DEVICE_NAME));
  return names;
}

std::unique_ptr<Driver> open(Platform& /*platform*/, const DriverRequest& request) {
  const std::vector<cl_device_id> all = usable_devices();
  cl_device_id first = all[request.first_device];
  std::vector<cl_device_id> devices;
  for (cl_device_id device : std::span(all).subspan(request.first_device)) {
    const bool alike = device_info<cl_platform_id>(device, CL_DEVICE_PLATFORM) ==
                           device_info<cl_platform_id>(first, CL_DEVICE_PLATFORM) &&
                       device_text(device, CL_DEVICE_NAME) == device_text(first, CL_DEVICE_NAME);
    if (alike && devices.size() < request.devices) devices.push_back(device);
  }

  DriverTraits traits{device_text(first, CL_DEVICE_NAME), request.devices,
                      static_cast<std::uint32_t>(devices.size())};
  // OpenCL does not report residency. These are a current GPU's figure, and one block for a CPU core.
  const bool is_gpu = (device_info<cl_device_type>(first, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_GPU) != 0;
  traits.resident_threads = device_info<cl_uint>(first, CL_DEVICE_MAX_COMPUTE_UNITS) * (is_gpu ? 2048 : 256);
  traits.driver_version = "OpenCL driver " + device_text(first, CL_DRIVER_VERSION);
  traits.timed_events = request.timed_events;
  traits.needs_flush = true;
  traits.pageable_copy_blocks = true;
  traits.reaches_pinned = has_memory(first, CL_DEVICE_SVM_FINE_GRAIN_BUFFER);
  return std::make_unique<OpenclDriver>(std::move(traits), std::move(devices));
}

constexpr Adapter adapter{list_devices, open};

}  // namespace
}  // namespace dagwright::hw::opencl

const dagwright::hw::Adapter* dagwright_adapter() { return &dagwright::hw::opencl::adapter; }
