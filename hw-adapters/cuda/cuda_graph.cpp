#include "cuda_graph.hpp"

#include <algorithm>

#include "cuda_device.hpp"
#include "handles.hpp"

namespace dagwright::hw::cuda {

KernelParameters::KernelParameters(const Launch& launch) {
  const auto& kernel = from_handle<const LoadedKernel>(launch.function);
  kernel.check_arguments(launch.arguments);
  for (std::size_t index = 0; index < launch.arguments.count(); ++index) {
    addresses_.push_back(const_cast<void*>(launch.arguments.data(index)));
  }
  parameters_.func = kernel.function;
  parameters_.gridDimX = launch.shape.grid.x;
  parameters_.gridDimY = launch.shape.grid.y;
  parameters_.gridDimZ = launch.shape.grid.z;
  parameters_.blockDimX = launch.shape.block.x;
  parameters_.blockDimY = launch.shape.block.y;
  parameters_.blockDimZ = launch.shape.block.z;
  parameters_.sharedMemBytes = launch.shape.shared_bytes;
  parameters_.kernelParams = addresses_.data();
}

ReusableGraph::ReusableGraph(const Batch& batch, bool launches_early) : nodes_(batch.nodes.size()) {
  CUgraph graph = nullptr;
  check(cuGraphCreate(&graph, 0), "cuGraphCreate");
  graph_.reset(graph);

  for (std::size_t node = 0; node < nodes_.size(); ++node) {
    const KernelParameters parameters(*batch.nodes[node].launch);
    check(cuGraphAddKernelNode(&nodes_[node], graph, nullptr, 0, &parameters.get()), "cuGraphAddKernelNode");
  }
  CUgraphEdgeData kind{};
  if (launches_early) {
    kind.from_port = CU_GRAPH_KERNEL_NODE_PORT_PROGRAMMATIC;
    kind.type = CU_GRAPH_DEPENDENCY_TYPE_PROGRAMMATIC;
  }
  for (const Batch::Edge& edge : batch.edges) {
    check(cuGraphAddDependencies_v2(graph, &nodes_[edge.from], &nodes_[edge.to], &kind, 1),
          "cuGraphAddDependencies");
  }

  CUgraphExec instance = nullptr;
  check(cuGraphInstantiateWithFlags(&instance, graph, 0), "cuGraphInstantiateWithFlags");
  instance_.reset(instance);
}

void ReusableGraph::launch(CUstream stream, const Batch& batch) {
  for (std::size_t node = 0; node < nodes_.size(); ++node) {
    const KernelParameters parameters(*batch.nodes[node].launch);
    check(cuGraphExecKernelNodeSetParams(instance_.get(), nodes_[node], &parameters.get()),
          "cuGraphExecKernelNodeSetParams");
  }
  check(cuGraphLaunch(instance_.get(), stream), "cuGraphLaunch");
}

ReusableGraph& GraphPlan::graph_for(const Batch& batch) {
  const bool early = std::all_of(batch.nodes.begin(), batch.nodes.end(), [](const Batch::Node& node) {
    // A kernel that was launched early holds its slots while it waits, which other streams could have used.
    constexpr std::uint64_t most_blocks = 16;
    const Extent& grid = node.launch->shape.grid;
    return from_handle<const LoadedKernel>(node.launch->function).launches_early &&
           std::uint64_t{grid.x} * grid.y * grid.z <= most_blocks;
  });
  std::optional<ReusableGraph>& graph = early ? early_ : plain_;
  return graph ? *graph : graph.emplace(batch, early);
}

}  // namespace dagwright::hw::cuda
