#pragma once

#include <memory>
#include <optional>
#include <type_traits>
#include <vector>

#include "dagwright/small_vector.hpp"
#include "vendor.hpp"

namespace dagwright::hw::gpu {

/// A launch in the driver's terms. It points into the launch, which must outlive it.
class KernelParameters {
 public:
  explicit KernelParameters(const Launch& launch);

  vendor::KernelNode node() { return vendor::kernel_node(function_, shape_, addresses_.data()); }
  vendor::Result launch(vendor::NativeStream stream);

 private:
  vendor::NativeFunction function_;
  const LaunchShape& shape_;
  SmallVector<void*, 16> addresses_;
};

/// An instantiated graph whose nodes are rewritten before each launch. CUDA documents that a rewrite affects
/// only later launches. The graph's context must be current in every call.
class ReusableGraph {
 public:
  ReusableGraph(vendor::Context context, const Batch& batch, bool launches_early);

  /// The nodes take the stream's priority.
  void launch(vendor::NativeStream stream, const Batch& batch);

 private:
  template <class Handle>
  using Owner = std::unique_ptr<std::remove_pointer_t<Handle>, vendor::Result (*)(Handle)>;

  vendor::Context context_;
  // The original graph stays, because its nodes name those of the instantiated one.
  Owner<vendor::Graph> graph_{nullptr, vendor::destroy_graph};
  Owner<vendor::GraphInstance> instance_{nullptr, vendor::destroy_instance};
  std::vector<vendor::GraphNode> nodes_;
};

/// The kind of a graph's edges is fixed, so a plan has up to two: one for batches whose kernels may all be
/// launched early, and one for the rest.
class GraphPlan {
 public:
  GraphPlan(vendor::Context context, const Batch& batch) : context_(context) { graph_for(batch); }

  ReusableGraph& graph_for(const Batch& batch);

 private:
  vendor::Context context_;
  std::optional<ReusableGraph> early_;
  std::optional<ReusableGraph> plain_;
};

}  // namespace dagwright::hw::gpu
