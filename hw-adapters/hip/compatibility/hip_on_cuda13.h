// Force-include (-include) so Debian's unmodified HIP 5.2.3 NVIDIA headers compile against CUDA 13.
// Touches only APIs that CUDA 12/13 removed or changed; they then report "not supported".
// The removed hipDeviceProp_t fields (clockRate, memoryClockRate, clockInstructionRate, computeMode,
// cooperativeMultiDeviceLaunch, kernelExecTimeoutEnabled) read as 0.
#pragma once
#include <cuda.h>
#include <cuda_fp16.h>
#include <cuda_runtime_api.h>
struct hipOnCuda13Prop : cudaDeviceProp {
  int clockRate = 0, memoryClockRate = 0, computeMode = 0, cooperativeMultiDeviceLaunch = 0,
      kernelExecTimeoutEnabled = 0;
};
#define cudaDeviceProp hipOnCuda13Prop
#define cudaDevAttrCooperativeMultiDeviceLaunch cudaDevAttrMax
#define cudaMemAdvise(...) cudaErrorNotSupported
#define cudaMemPrefetchAsync(...) cudaErrorNotSupported
#define cudaBindTexture(...) cudaErrorNotSupported
#define cudaBindTexture2D(...) cudaErrorNotSupported
#define cudaGetTextureAlignmentOffset(...) cudaErrorNotSupported
#define cudaLaunchCooperativeKernelMultiDevice(...) cudaErrorNotSupported
#undef cuCtxCreate
#define cuCtxCreate(c, f, d) cuCtxCreate_v4(c, nullptr, f, d)
#include <hip/hip_runtime_api.h>
#undef cudaDeviceProp
#undef cudaDevAttrCooperativeMultiDeviceLaunch
#undef cudaMemAdvise
#undef cudaMemPrefetchAsync
#undef cudaBindTexture
#undef cudaBindTexture2D
#undef cudaGetTextureAlignmentOffset
#undef cudaLaunchCooperativeKernelMultiDevice
#undef cuCtxCreate
#define cuCtxCreate cuCtxCreate_v4

// HIP 5.2 declares its graph calls only for nvcc, though they need nothing of it. Kernel nodes go through the
// driver API, because the runtime API refuses a module's function, which later ROCm releases accept.
#ifndef __CUDACC__
inline CUDA_KERNEL_NODE_PARAMS hipOnCuda13Node(const hipKernelNodeParams* kernel) {
  return {static_cast<CUfunction>(kernel->func),
          kernel->gridDim.x,
          kernel->gridDim.y,
          kernel->gridDim.z,
          kernel->blockDim.x,
          kernel->blockDim.y,
          kernel->blockDim.z,
          kernel->sharedMemBytes,
          kernel->kernelParams,
          kernel->extra};
}
inline hipError_t hipGraphCreate(hipGraph_t* graph, unsigned flags) {
  return hipCUDAErrorTohipError(cudaGraphCreate(graph, flags));
}
inline hipError_t hipGraphDestroy(hipGraph_t graph) {
  return hipCUDAErrorTohipError(cudaGraphDestroy(graph));
}
inline hipError_t hipGraphExecDestroy(hipGraphExec_t graph) {
  return hipCUDAErrorTohipError(cudaGraphExecDestroy(graph));
}
inline hipError_t hipGraphLaunch(hipGraphExec_t graph, hipStream_t stream) {
  return hipCUDAErrorTohipError(cudaGraphLaunch(graph, stream));
}
inline hipError_t hipGraphInstantiateWithFlags(hipGraphExec_t* instance, hipGraph_t graph,
                                               unsigned long long flags) {
  return hipCUDAErrorTohipError(cudaGraphInstantiateWithFlags(instance, graph, flags));
}
inline hipError_t hipGraphAddKernelNode(hipGraphNode_t* node, hipGraph_t graph, const hipGraphNode_t* after,
                                        size_t count, const hipKernelNodeParams* kernel) {
  const CUDA_KERNEL_NODE_PARAMS parameters = hipOnCuda13Node(kernel);
  return hipCUResultTohipError(cuGraphAddKernelNode(node, graph, after, count, &parameters));
}
inline hipError_t hipGraphExecKernelNodeSetParams(hipGraphExec_t graph, hipGraphNode_t node,
                                                  const hipKernelNodeParams* kernel) {
  const CUDA_KERNEL_NODE_PARAMS parameters = hipOnCuda13Node(kernel);
  return hipCUResultTohipError(cuGraphExecKernelNodeSetParams(graph, node, &parameters));
}
inline hipError_t hipGraphAddMemsetNode(hipGraphNode_t* node, hipGraph_t graph, const hipGraphNode_t* after,
                                        size_t count, const hipMemsetParams* fill) {
  return hipCUDAErrorTohipError(cudaGraphAddMemsetNode(node, graph, after, count, fill));
}
inline hipError_t hipGraphExecMemsetNodeSetParams(hipGraphExec_t graph, hipGraphNode_t node,
                                                  const hipMemsetParams* fill) {
  return hipCUDAErrorTohipError(cudaGraphExecMemsetNodeSetParams(graph, node, fill));
}
inline hipError_t hipGraphAddDependencies(hipGraph_t graph, const hipGraphNode_t* from,
                                          const hipGraphNode_t* to, size_t count) {
  return hipCUDAErrorTohipError(cudaGraphAddDependencies(graph, from, to, nullptr, count));
}
#endif
