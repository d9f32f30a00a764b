#include "cuda_graph.hpp"

#include <algorithm>

#include "cuda_device.hpp"
#include "handles.hpp"

namespace dagwright::hw::cuda {

namespace {

CUDA_MEMSET_NODE_PARAMS parameters_of(const Fill& fill) {
  const unsigned int value = fill.pattern & (UINT32_MAX >> (32 - 8 * fill.pattern_bytes));
  return {reinterpret_cast<CUdeviceptr>(fill.to), 0, value, fill.pattern_bytes,
          fill.bytes / fill.pattern_bytes,        1};
}

bool is_chain(const Batch& batch) {
  return batch.edges.size() + 1 == batch.nodes.size() &&
         std::all_of(batch.edges.begin(), batch.edges.end(),
                     [](Batch::Edge edge) { return edge.from + 1 == edge.to; });
}

}  // namespace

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
  check(cuCtxGetCurrent(&context_), "cuCtxGetCurrent");
  CUgraph graph = nullptr;
  check(cuGraphCreate(&graph, 0), "cuGraphCreate");
  graph_.reset(graph);

  for (std::size_t node = 0; node < nodes_.size(); ++node) {
    if (const auto* const fill = std::get_if<Fill>(batch.nodes[node].operation)) {
      const CUDA_MEMSET_NODE_PARAMS parameters = parameters_of(*fill);
      check(cuGraphAddMemsetNode(&nodes_[node], graph, nullptr, 0, &parameters, context_),
            "cuGraphAddMemsetNode");
      continue;
    }
    const KernelParameters parameters(std::get<Launch>(*batch.nodes[node].operation));
    check(cuGraphAddKernelNode(&nodes_[node], graph, nullptr, 0, &parameters.get()), "cuGraphAddKernelNode");
  }
  const auto is_kernel = [&](std::uint32_t node) {
    return std::holds_alternative<Launch>(*batch.nodes[node].operation);
  };
  for (const Batch::Edge& edge : batch.edges) {
    CUgraphEdgeData kind{};
    if (launches_early && is_kernel(edge.from) && is_kernel(edge.to)) {
      kind.from_port = CU_GRAPH_KERNEL_NODE_PORT_PROGRAMMATIC;
      kind.type = CU_GRAPH_DEPENDENCY_TYPE_PROGRAMMATIC;
    }
    check(cuGraphAddDependencies_v2(graph, &nodes_[edge.from], &nodes_[edge.to], &kind, 1),
          "cuGraphAddDependencies");
  }

  CUgraphExec instance = nullptr;
  check(cuGraphInstantiateWithFlags(&instance, graph, 0), "cuGraphInstantiateWithFlags");
  instance_.reset(instance);
}

void ReusableGraph::launch(CUstream stream, const Batch& batch) {
  for (std::size_t node = 0; node < nodes_.size(); ++node) {
    if (const auto* const fill = std::get_if<Fill>(batch.nodes[node].operation)) {
      const CUDA_MEMSET_NODE_PARAMS parameters = parameters_of(*fill);
      check(cuGraphExecMemsetNodeSetParams(instance_.get(), nodes_[node], &parameters, context_),
            "cuGraphExecMemsetNodeSetParams");
      continue;
    }
    const KernelParameters parameters(std::get<Launch>(*batch.nodes[node].operation));
    check(cuGraphExecKernelNodeSetParams(instance_.get(), nodes_[node], &parameters.get()),
          "cuGraphExecKernelNodeSetParams");
  }
  check(cuGraphLaunch(instance_.get(), stream), "cuGraphLaunch");
}

ReusableGraph& GraphPlan::graph_for(const Batch& batch) {
  // A kernel that was launched early holds its slots while it waits, which other streams could have used. A
  // batch with branches is made only of kernels that have been short.
  const std::uint64_t most_blocks = is_chain(batch) ? 16 : UINT64_MAX;
  const bool early = std::all_of(batch.nodes.begin(), batch.nodes.end(), [&](const Batch::Node& node) {
    const auto* const launch = std::get_if<Launch>(node.operation);
    if (launch == nullptr) return true;
    const Extent& grid = launch->shape.grid;
    return from_handle<const LoadedKernel>(launch->function).launches_early &&
           std::uint64_t{grid.x} * grid.y * grid.z <= most_blocks;
  });
  std::optional<ReusableGraph>& graph = early ? early_ : plain_;
  return graph ? *graph : graph.emplace(batch, early);
}

}  // namespace dagwright::hw::cuda
