#include <algorithm>
#include <array>
#include <cstring>
#include <memory>

#include "cuda_device.hpp"
#include "cuda_graph.hpp"
#include "dagwright/hw/adapter.hpp"
#include "handles.hpp"
#include "stream_callback.hpp"

namespace dagwright::hw::cuda {
namespace {

/// A driver object and the context that must be current to use it.
template <class Object>
struct InContext {
  CUcontext context;
  Object object;
};

using StreamRecord = InContext<CUstream>;
using EventRecord = InContext<CUevent>;
using PlanRecord = InContext<GraphPlan>;
using Devices = std::vector<std::unique_ptr<Device>>;

template <class Record, class Handle, class Use>
auto with(Handle handle, const Use& use) {
  auto& record = from_handle<Record>(handle);
  const ContextScope scope(record.context);
  return use(record.object);
}

CUdeviceptr address_of(const void* pointer) { return reinterpret_cast<CUdeviceptr>(pointer); }

bool is_done(CUresult result, const char* call) {
  if (result != CUDA_ERROR_NOT_READY) check(result, call);
  return result == CUDA_SUCCESS;
}

std::vector<std::string> list_devices() {
  int count = 0;
  try {
    check(cuInit(0), "cuInit");
    check(cuDeviceGetCount(&count), "cuDeviceGetCount");
  } catch (const DeviceError& error) {
    throw DeviceError(std::string("no CUDA device (") + error.what() +
                      "); it needs an NVIDIA GPU and its driver (Debian: nvidia-driver)");
  }
  std::vector<std::string> names;
  for (int ordinal = 0; ordinal < count; ++ordinal) {
    CUdevice device = 0;
    std::array<char, 256> name{};
    check(cuDeviceGet(&device, ordinal), "cuDeviceGet");
    check(cuDeviceGetName(name.data(), name.size(), device), "cuDeviceGetName");
    names.emplace_back(name.data());
  }
  return names;
}

void enable_peer_access(const Devices& devices) {
  for (const auto& device : devices) {
    const ContextScope scope(device->context());
    for (const auto& peer : devices) {
      if (peer == device) continue;
      const CUresult result = cuCtxEnablePeerAccess(peer->context(), 0);
      if (result != CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED)
        check(result, "cuCtxEnablePeerAccess, which a shared context needs,");
    }
  }
}

class CudaDriver final : public Driver {
 public:
  CudaDriver(DriverTraits traits, Devices devices)
      : Driver(std::move(traits)), devices_(std::move(devices)) {}

  void destroy(Stream stream) noexcept override {
    with<StreamRecord>(stream, cuStreamDestroy);
    delete &from_handle<StreamRecord>(stream);
  }
  void destroy(DriverEvent event) noexcept override {
    with<EventRecord>(event, cuEventDestroy);
    delete &from_handle<EventRecord>(event);
  }
  void destroy(Function function) noexcept override { delete &from_handle<LoadedKernel>(function); }
  void destroy_plan(BatchPlan plan) noexcept override {
    const ContextScope scope(from_handle<PlanRecord>(plan).context);
    delete &from_handle<PlanRecord>(plan);
  }

 private:
  Device& physical(DeviceId device) const { return *devices_[index_of(device) % devices_.size()]; }

  Stream do_create_stream(DeviceId device, Priority priority) override {
    CUcontext context = physical(device).context();
    const ContextScope scope(context);
    int least = 0;
    int greatest = 0;
    check(cuCtxGetStreamPriorityRange(&least, &greatest), "cuCtxGetStreamPriorityRange");
    // Normal is CUDA's default, as the program's own streams have it. On current GPUs that is also the least.
    const std::array levels{least, 0, greatest};
    CUstream stream = nullptr;
    check(cuStreamCreateWithPriority(&stream, CU_STREAM_NON_BLOCKING, levels.at(index_of(priority))),
          "cuStreamCreateWithPriority");
    return to_handle<Stream>(new StreamRecord{context, stream});
  }

  DriverEvent do_create_event(DeviceId device) override {
    CUcontext context = physical(device).context();
    const ContextScope scope(context);
    CUevent event = nullptr;
    check(cuEventCreate(&event, CU_EVENT_DISABLE_TIMING), "cuEventCreate");
    return to_handle<DriverEvent>(new EventRecord{context, event});
  }

  void* do_allocate(MemoryKind kind, DeviceId device, std::size_t bytes) override {
    const ContextScope scope(physical(device).context());
    if (kind == MemoryKind::pinned) {
      void* memory = nullptr;
      check(cuMemHostAlloc(&memory, bytes, CU_MEMHOSTALLOC_PORTABLE | CU_MEMHOSTALLOC_DEVICEMAP),
            "cuMemHostAlloc");
      return std::memset(memory, 0, bytes);
    }
    CUdeviceptr memory = 0;
    check(cuMemAlloc(&memory, bytes), "cuMemAlloc");
    // A memset is asynchronous even on the default stream, and our streams would not wait for it.
    CUresult result = cuMemsetD8Async(memory, 0, bytes, CU_STREAM_PER_THREAD);
    if (result == CUDA_SUCCESS) result = cuStreamSynchronize(CU_STREAM_PER_THREAD);
    if (result != CUDA_SUCCESS) cuMemFree(memory);
    check(result, "zeroing new memory");
    return reinterpret_cast<void*>(memory);  // NOLINT(performance-no-int-to-ptr)
  }

  void do_free(MemoryKind kind, DeviceId device, void* memory) noexcept override {
    const ContextScope scope(physical(device).context());
    kind == MemoryKind::pinned ? cuMemFreeHost(memory) : cuMemFree(address_of(memory));
  }

  Function do_compile(DeviceId device, const KernelDefinition& kernel) override {
    return to_handle<Function>(new LoadedKernel(physical(device).load(kernel)));
  }

  void do_launch(Stream stream, CommandId /*command*/, const Launch& launch) override {
    if (launch.calls_back) {
      const auto& kernel = from_handle<const LoadedKernel>(launch.function);
      return with<StreamRecord>(stream, [&](CUstream native) {
        call_on_stream(kernel.on_stream, kernel.name, native, launch.arguments);
      });
    }
    const KernelParameters parameters(launch);
    const CUDA_KERNEL_NODE_PARAMS& given = parameters.get();
    const CUresult result = with<StreamRecord>(stream, [&](CUstream native) {
      return cuLaunchKernel(given.func, given.gridDimX, given.gridDimY, given.gridDimZ, given.blockDimX,
                            given.blockDimY, given.blockDimZ, given.sharedMemBytes, native,
                            given.kernelParams, nullptr);
    });
    if (result != CUDA_SUCCESS) {
      throw_failure(result, ("launching kernel " + from_handle<LoadedKernel>(launch.function).name).c_str());
    }
  }

  void do_copy(Stream stream, CommandId /*command*/, const Copy& copy) override {
    with<StreamRecord>(stream, [&](CUstream native) {
      check(cuMemcpyAsync(address_of(copy.to), address_of(copy.from), copy.bytes, native), "cuMemcpyAsync");
    });
  }

  void do_fill(Stream stream, CommandId /*command*/, const Fill& fill) override {
    const CUdeviceptr to = address_of(fill.to);
    const std::size_t count = fill.bytes / fill.pattern_bytes;
    const CUresult result = with<StreamRecord>(stream, [&](CUstream native) {
      if (fill.pattern_bytes == 1)
        return cuMemsetD8Async(to, static_cast<unsigned char>(fill.pattern), count, native);
      if (fill.pattern_bytes == 2)
        return cuMemsetD16Async(to, static_cast<unsigned short>(fill.pattern), count, native);
      return cuMemsetD32Async(to, fill.pattern, count, native);
    });
    check(result, "cuMemsetAsync");
  }

  BatchPlan do_instantiate(DeviceId device, const Batch& batch) override {
    CUcontext context = physical(device).context();
    const ContextScope scope(context);
    return to_handle<BatchPlan>(new PlanRecord{context, GraphPlan(batch)});
  }

  void do_launch_batch(Stream stream, BatchPlan plan, const Batch& batch) override {
    with<StreamRecord>(stream, [&](CUstream native) {
      from_handle<PlanRecord>(plan).object.graph_for(batch).launch(native, batch);
    });
  }

  void do_record(Stream stream, DriverEvent event) override {
    with<StreamRecord>(stream, [&](CUstream native) {
      check(cuEventRecord(from_handle<EventRecord>(event).object, native), "cuEventRecord");
    });
  }

  void do_stream_wait(Stream stream, DriverEvent event) override {
    with<StreamRecord>(stream, [&](CUstream native) {
      check(cuStreamWaitEvent(native, from_handle<EventRecord>(event).object, 0), "cuStreamWaitEvent");
    });
  }

  void do_flush(Stream /*stream*/) override {}
  bool do_query(DriverEvent event) override {
    return is_done(with<EventRecord>(event, cuEventQuery), "cuEventQuery");
  }
  bool do_query(Stream stream) override {
    return is_done(with<StreamRecord>(stream, cuStreamQuery), "cuStreamQuery");
  }
  void do_wait(DriverEvent event) override {
    check(with<EventRecord>(event, cuEventSynchronize), "cuEventSynchronize");
  }
  void do_wait(Stream stream) override {
    check(with<StreamRecord>(stream, cuStreamSynchronize), "cuStreamSynchronize");
  }

  Devices devices_;
};

std::unique_ptr<Driver> open(Platform& /*platform*/, const DriverRequest& request) {
  const std::vector<std::string> names = list_devices();
  const std::uint32_t count =
      std::min(request.devices, static_cast<std::uint32_t>(names.size()) - request.first_device);
  Devices devices;
  while (devices.size() < count)
    devices.push_back(std::make_unique<Device>(request.first_device + devices.size()));
  if (request.shared_context) enable_peer_access(devices);

  DriverTraits traits{names[request.first_device], request.devices, count};
  traits.resident_threads =
      static_cast<std::uint32_t>(devices[0]->attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT) *
                                 devices[0]->attribute(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR));
  traits.batches = true;
  traits.pageable_copy_blocks = true;
  return std::make_unique<CudaDriver>(std::move(traits), std::move(devices));
}

constexpr Adapter adapter{list_devices, open};

}  // namespace
}  // namespace dagwright::hw::cuda

const dagwright::hw::Adapter* dagwright_adapter() { return &dagwright::hw::cuda::adapter; }
