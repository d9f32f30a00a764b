#pragma once

#include <cuda.h>

#include <cstddef>
#include <cstdint>

#include "dagwright/operation.hpp"

namespace dagwright::hw::gpu::vendor {

using Result = CUresult;
using Address = CUdeviceptr;
using NativeStream = CUstream;
using NativeEvent = CUevent;
using NativeFunction = CUfunction;
using Module = CUmodule;
using Graph = CUgraph;
using GraphInstance = CUgraphExec;
using GraphNode = CUgraphNode;
using KernelNode = CUDA_KERNEL_NODE_PARAMS;

constexpr const char* name = "CUDA";
constexpr Result success = CUDA_SUCCESS;
constexpr Result not_ready = CUDA_ERROR_NOT_READY;
constexpr Result peer_already_enabled = CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED;
constexpr unsigned non_blocking_stream = CU_STREAM_NON_BLOCKING;
constexpr unsigned untimed_event = CU_EVENT_DISABLE_TIMING;
constexpr bool has_batches = true;

/// A device's primary context, which the CUDA runtime API shares.
using Context = CUcontext;
Context open_context(int ordinal);
void close_context(int ordinal) noexcept;

/// Makes a context current. It puts back the thread's own, if it had one, so that the program's CUDA calls
/// are undisturbed.
class ContextScope {
 public:
  explicit ContextScope(Context context) noexcept {
    cuCtxGetCurrent(&previous_);
    if (previous_ == context) {
      previous_ = nullptr;
    } else {
      cuCtxSetCurrent(context);
    }
  }
  ContextScope(const ContextScope&) = delete;
  ContextScope& operator=(const ContextScope&) = delete;
  ~ContextScope() {
    if (previous_ != nullptr) cuCtxSetCurrent(previous_);
  }

 private:
  Context previous_ = nullptr;
};

constexpr auto enable_peer = cuCtxEnablePeerAccess;
constexpr auto priority_range = cuCtxGetStreamPriorityRange;
constexpr auto create_stream = cuStreamCreateWithPriority;
constexpr auto destroy_stream = cuStreamDestroy;
constexpr auto query_stream = cuStreamQuery;
constexpr auto await_stream = cuStreamSynchronize;
constexpr auto stream_wait = cuStreamWaitEvent;
constexpr auto create_event = cuEventCreate;
constexpr auto destroy_event = cuEventDestroy;
constexpr auto record_event = cuEventRecord;
constexpr auto query_event = cuEventQuery;
constexpr auto await_event = cuEventSynchronize;
constexpr auto milliseconds_between = cuEventElapsedTime;
constexpr auto free_pinned = cuMemFreeHost;
constexpr auto fill_8 = cuMemsetD8Async;
constexpr auto fill_16 = cuMemsetD16Async;
constexpr auto fill_32 = cuMemsetD32Async;
constexpr auto load_module = cuModuleLoadData;
constexpr auto unload_module = cuModuleUnload;
constexpr auto find_function = cuModuleGetFunction;
constexpr auto launch_kernel = cuLaunchKernel;
constexpr auto create_graph = cuGraphCreate;
constexpr auto destroy_graph = cuGraphDestroy;
constexpr auto add_kernel_node = cuGraphAddKernelNode;
constexpr auto instantiate = cuGraphInstantiateWithFlags;
constexpr auto destroy_instance = cuGraphExecDestroy;
constexpr auto rewrite_kernel_node = cuGraphExecKernelNodeSetParams;
constexpr auto launch_graph = cuGraphLaunch;

inline Address address_of(const void* pointer) { return reinterpret_cast<Address>(pointer); }

inline Result allocate_pinned(void** memory, std::size_t bytes) {
  return cuMemHostAlloc(memory, bytes, CU_MEMHOSTALLOC_PORTABLE | CU_MEMHOSTALLOC_DEVICEMAP);
}
inline Result allocate(void** memory, std::size_t bytes) {
  return cuMemAlloc(reinterpret_cast<Address*>(memory), bytes);
}
inline Result allocate_managed(void** memory, std::size_t bytes) {
  return cuMemAllocManaged(reinterpret_cast<Address*>(memory), bytes, CU_MEM_ATTACH_GLOBAL);
}
inline Result free(void* memory) { return cuMemFree(address_of(memory)); }
inline Result copy(const Copy& copy, NativeStream stream) {
  return cuMemcpyAsync(address_of(copy.to), address_of(copy.from), copy.bytes, stream);
}

inline KernelNode kernel_node(NativeFunction function, const LaunchShape& shape, void** arguments) {
  const auto& [grid, block, shared_bytes] = shape;
  return {function, grid.x, grid.y, grid.z, block.x, block.y, block.z, shared_bytes, arguments};
}

inline CUDA_MEMSET_NODE_PARAMS fill_node(const Fill& fill) {
  return {address_of(fill.to), 0, fill.value(), fill.pattern_bytes, fill.count(), 1};
}
inline Result add_fill_node(GraphNode* node, Graph graph, const Fill& fill, Context context) {
  const CUDA_MEMSET_NODE_PARAMS parameters = fill_node(fill);
  return cuGraphAddMemsetNode(node, graph, nullptr, 0, &parameters, context);
}
inline Result rewrite_fill_node(GraphInstance instance, GraphNode node, const Fill& fill, Context context) {
  const CUDA_MEMSET_NODE_PARAMS parameters = fill_node(fill);
  return cuGraphExecMemsetNodeSetParams(instance, node, &parameters, context);
}

inline Result add_edge(Graph graph, GraphNode from, GraphNode to, bool launches_early) {
  CUgraphEdgeData kind{};
  if (launches_early) {
    kind.from_port = CU_GRAPH_KERNEL_NODE_PORT_PROGRAMMATIC;
    kind.type = CU_GRAPH_DEPENDENCY_TYPE_PROGRAMMATIC;
  }
  return cuGraphAddDependencies_v2(graph, &from, &to, &kind, 1);
}

}  // namespace dagwright::hw::gpu::vendor
