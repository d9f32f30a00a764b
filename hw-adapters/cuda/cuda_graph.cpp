#include "cuda_graph.hpp"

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

ReusableGraph::ReusableGraph(const Batch& batch) : nodes_(batch.nodes.size()) {
  CUgraph graph = nullptr;
  check(cuGraphCreate(&graph, 0), "cuGraphCreate");
  graph_.reset(graph);

  std::vector<std::vector<std::uint32_t>> predecessors(nodes_.size());
  for (const Batch::Edge& edge : batch.edges) predecessors[edge.to].push_back(edge.from);
  std::vector<CUgraphNode> dependencies;
  for (std::size_t node = 0; node < nodes_.size(); ++node) {
    dependencies.clear();
    for (const std::uint32_t predecessor : predecessors[node]) dependencies.push_back(nodes_[predecessor]);
    const KernelParameters parameters(*batch.nodes[node].launch);
    check(cuGraphAddKernelNode(&nodes_[node], graph, dependencies.data(), dependencies.size(),
                               &parameters.get()),
          "cuGraphAddKernelNode");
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

}  // namespace dagwright::hw::cuda
