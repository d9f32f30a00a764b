#pragma once

#include <cuda.h>

#include <memory>
#include <optional>
#include <vector>

#include "dagwright/seams/driver.hpp"
#include "dagwright/small_vector.hpp"

namespace dagwright::hw::cuda {

/// A launch in the driver's terms. It points into the launch, which must outlive it.
class KernelParameters {
 public:
  explicit KernelParameters(const Launch& launch);
  KernelParameters(const KernelParameters&) = delete;
  KernelParameters& operator=(const KernelParameters&) = delete;

  const CUDA_KERNEL_NODE_PARAMS& get() const { return parameters_; }

 private:
  SmallVector<void*, 16> addresses_;
  CUDA_KERNEL_NODE_PARAMS parameters_{};
};

/// An instantiated graph whose nodes are rewritten before each launch. The driver documents that a rewrite
/// affects only later launches. The graph's context must be current in every call.
class ReusableGraph {
 public:
  ReusableGraph(const Batch& batch, bool launches_early);

  /// The nodes take the stream's priority.
  void launch(CUstream stream, const Batch& batch);

 private:
  CUcontext context_ = nullptr;
  // The original graph stays, because its nodes name those of the instantiated one.
  std::unique_ptr<CUgraph_st, decltype(&cuGraphDestroy)> graph_{nullptr, cuGraphDestroy};
  std::unique_ptr<CUgraphExec_st, decltype(&cuGraphExecDestroy)> instance_{nullptr, cuGraphExecDestroy};
  std::vector<CUgraphNode> nodes_;
};

/// The kind of a graph's edges is fixed, so a plan has up to two: one for batches whose kernels may all be
/// launched early, and one for the rest.
class GraphPlan {
 public:
  explicit GraphPlan(const Batch& batch) { graph_for(batch); }

  ReusableGraph& graph_for(const Batch& batch);

 private:
  std::optional<ReusableGraph> early_;
  std::optional<ReusableGraph> plain_;
};

}  // namespace dagwright::hw::cuda
