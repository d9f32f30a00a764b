#pragma once

#include <hip/hip_runtime_api.h>
// The C++ library uses this name for an attribute.
#undef __noinline__

#include <cstddef>
#include <cstdint>
#include <thread>

#include "dagwright/operation.hpp"

namespace dagwright::hw::gpu::vendor {

using Result = hipError_t;
using Address = hipDeviceptr_t;
using NativeStream = hipStream_t;
using NativeEvent = hipEvent_t;
using NativeFunction = hipFunction_t;
using Module = hipModule_t;
using Graph = hipGraph_t;
using GraphInstance = hipGraphExec_t;
using GraphNode = hipGraphNode_t;
using KernelNode = hipKernelNodeParams;

#ifdef __HIP_PLATFORM_NVIDIA__
constexpr bool is_on_nvidia = true;
#else
constexpr bool is_on_nvidia = false;
#endif

constexpr const char* name = "HIP";
constexpr Result success = hipSuccess;
constexpr Result not_ready = hipErrorNotReady;
constexpr Result peer_already_enabled = hipErrorPeerAccessAlreadyEnabled;
constexpr unsigned non_blocking_stream = hipStreamNonBlocking;
constexpr unsigned untimed_event = hipEventDisableTiming;
/// ROCm 5.2's graphs refuse kernels from modules. In ROCm 6 and 7 each rewrite of a node uses up argument
/// memory that is freed only with the graph.
constexpr bool has_batches = is_on_nvidia;

/// HIP has a current device in place of contexts.
using Context = int;
inline Context open_context(int ordinal) { return ordinal; }
inline void close_context(int /*ordinal*/) noexcept {}

/// Makes a device current, and puts back the thread's own.
class ContextScope {
 public:
  explicit ContextScope(Context device) noexcept : device_(device) {
    if (hipGetDevice(&previous_) != success) previous_ = device;
    // Even if it is the same: on NVIDIA, only this gives a new thread the context that module calls need.
    static_cast<void>(hipSetDevice(device));
  }
  ContextScope(const ContextScope&) = delete;
  ContextScope& operator=(const ContextScope&) = delete;
  ~ContextScope() {
    if (previous_ != device_) static_cast<void>(hipSetDevice(previous_));
  }

 private:
  Context device_;
  Context previous_ = 0;
};

constexpr auto enable_peer = hipDeviceEnablePeerAccess;
constexpr auto priority_range = hipDeviceGetStreamPriorityRange;
constexpr auto create_stream = hipStreamCreateWithPriority;
constexpr auto destroy_stream = hipStreamDestroy;
constexpr auto query_stream = hipStreamQuery;
constexpr auto await_stream = hipStreamSynchronize;
constexpr auto stream_wait = hipStreamWaitEvent;
constexpr auto create_event = hipEventCreateWithFlags;
constexpr auto destroy_event = hipEventDestroy;
constexpr auto record_event = hipEventRecord;
constexpr auto query_event = hipEventQuery;
constexpr auto milliseconds_between = hipEventElapsedTime;
constexpr auto free = hipFree;
constexpr auto free_pinned = hipHostFree;
constexpr auto fill_8 = hipMemsetD8Async;
constexpr auto fill_16 = hipMemsetD16Async;
constexpr auto load_module = hipModuleLoadData;
constexpr auto unload_module = hipModuleUnload;
constexpr auto find_function = hipModuleGetFunction;
constexpr auto launch_kernel = hipModuleLaunchKernel;
constexpr auto create_graph = hipGraphCreate;
constexpr auto destroy_graph = hipGraphDestroy;
constexpr auto add_kernel_node = hipGraphAddKernelNode;
constexpr auto instantiate = hipGraphInstantiateWithFlags;
constexpr auto destroy_instance = hipGraphExecDestroy;
constexpr auto rewrite_kernel_node = hipGraphExecKernelNodeSetParams;
constexpr auto launch_graph = hipGraphLaunch;

inline Address address_of(const void* pointer) {
  return reinterpret_cast<Address>(const_cast<void*>(pointer));
}

/// ROCm holds an event's lock while it waits, which would stall whoever queries it or makes a stream wait.
inline Result await_event(NativeEvent event) {
  if (is_on_nvidia) return hipEventSynchronize(event);
  Result result = success;
  while ((result = hipEventQuery(event)) == not_ready) std::this_thread::yield();
  return result;
}

inline Result allocate_pinned(void** memory, std::size_t bytes) {
  return hipHostMalloc(memory, bytes, hipHostMallocPortable | hipHostMallocMapped | hipHostMallocCoherent);
}
inline Result allocate(void** memory, std::size_t bytes) { return hipMalloc(memory, bytes); }
inline Result allocate_managed(void** memory, std::size_t bytes) {
  return hipMallocManaged(memory, bytes, hipMemAttachGlobal);
}
inline Result copy(const Copy& copy, NativeStream stream) {
  return hipMemcpyAsync(copy.to, copy.from, copy.bytes, hipMemcpyDefault, stream);
}
inline Result fill_32(Address to, std::uint32_t value, std::size_t count, NativeStream stream) {
  return hipMemsetD32Async(to, static_cast<int>(value), count, stream);
}

inline KernelNode kernel_node(NativeFunction function, const LaunchShape& shape, void** arguments) {
  KernelNode node{};
  node.func = function;
  node.gridDim = dim3(shape.grid.x, shape.grid.y, shape.grid.z);
  node.blockDim = dim3(shape.block.x, shape.block.y, shape.block.z);
  node.sharedMemBytes = shape.shared_bytes;
  node.kernelParams = arguments;
  return node;
}

inline hipMemsetParams fill_node(const Fill& fill) {
  hipMemsetParams node{};
  node.dst = fill.to;
  node.value = fill.value();
  node.elementSize = fill.pattern_bytes;
  node.width = fill.count();
  node.height = 1;
  return node;
}
inline Result add_fill_node(GraphNode* node, Graph graph, const Fill& fill, Context /*device*/) {
  const hipMemsetParams parameters = fill_node(fill);
  return hipGraphAddMemsetNode(node, graph, nullptr, 0, &parameters);
}
inline Result rewrite_fill_node(GraphInstance instance, GraphNode node, const Fill& fill,
                                Context /*device*/) {
  const hipMemsetParams parameters = fill_node(fill);
  return hipGraphExecMemsetNodeSetParams(instance, node, &parameters);
}

inline Result add_edge(Graph graph, GraphNode from, GraphNode to, bool /*launches_early*/) {
  return hipGraphAddDependencies(graph, &from, &to, 1);
}

}  // namespace dagwright::hw::gpu::vendor
