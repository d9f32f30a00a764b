#include "graph.hpp"

#include <algorithm>

#include "device.hpp"
#include "handles.hpp"

namespace dagwright::hw::gpu {

KernelParameters::KernelParameters(const Launch& launch)
    : function_(from_handle<const LoadedKernel>(launch.function).function), shape_(launch.shape) {
  from_handle<const LoadedKernel>(launch.function).check_arguments(launch.arguments);
  for (std::size_t index = 0; index < launch.arguments.count(); ++index) {
    addresses_.push_back(const_cast<void*>(launch.arguments.data(index)));
  }
}

vendor::Result KernelParameters::launch(vendor::NativeStream stream) {
  const auto& [grid, block, shared_bytes] = shape_;
  return vendor::launch_kernel(function_, grid.x, grid.y, grid.z, block.x, block.y, block.z, shared_bytes,
                               stream, addresses_.data(), nullptr);
}

ReusableGraph::ReusableGraph(vendor::Context context, const Batch& batch, bool launches_early)
    : context_(context), nodes_(batch.nodes.size()) {
  vendor::Graph graph = nullptr;
  check(vendor::create_graph(&graph, 0), "creating a graph");
  graph_.reset(graph);

  for (std::size_t node = 0; node < nodes_.size(); ++node) {
    if (const auto* const fill = std::get_if<Fill>(batch.nodes[node].operation)) {
      check(vendor::add_fill_node(&nodes_[node], graph, *fill, context_), "adding a fill to a graph");
      continue;
    }
    KernelParameters parameters(std::get<Launch>(*batch.nodes[node].operation));
    const vendor::KernelNode kernel = parameters.node();
    check(vendor::add_kernel_node(&nodes_[node], graph, nullptr, 0, &kernel), "adding a kernel to a graph");
  }
  const auto is_kernel = [&](std::uint32_t node) {
    return std::holds_alternative<Launch>(*batch.nodes[node].operation);
  };
  for (const auto [from, to] : batch.edges) {
    check(
        vendor::add_edge(graph, nodes_[from], nodes_[to], launches_early && is_kernel(from) && is_kernel(to)),
        "adding an edge to a graph");
  }

  vendor::GraphInstance instance = nullptr;
  check(vendor::instantiate(&instance, graph, 0), "instantiating a graph");
  instance_.reset(instance);
}

void ReusableGraph::launch(vendor::NativeStream stream, const Batch& batch) {
  for (std::size_t node = 0; node < nodes_.size(); ++node) {
    if (const auto* const fill = std::get_if<Fill>(batch.nodes[node].operation)) {
      check(vendor::rewrite_fill_node(instance_.get(), nodes_[node], *fill, context_), "rewriting a fill");
      continue;
    }
    KernelParameters parameters(std::get<Launch>(*batch.nodes[node].operation));
    const vendor::KernelNode kernel = parameters.node();
    check(vendor::rewrite_kernel_node(instance_.get(), nodes_[node], &kernel), "rewriting a kernel");
  }
  check(vendor::launch_graph(instance_.get(), stream), "launching a graph");
}

ReusableGraph& GraphPlan::graph_for(const Batch& batch) {
  const std::uint64_t most_blocks = batch.most_blocks_to_launch_early();
  const bool early = std::ranges::all_of(batch.nodes, [&](const Batch::Node& node) {
    const auto* const launch = std::get_if<Launch>(node.operation);
    if (launch == nullptr) return true;
    const Extent& grid = launch->shape.grid;
    return from_handle<const LoadedKernel>(launch->function).launches_early &&
           std::uint64_t{grid.x} * grid.y * grid.z <= most_blocks;
  });
  std::optional<ReusableGraph>& graph = early ? early_ : plain_;
  return graph ? *graph : graph.emplace(context_, batch, early);
}

}  // namespace dagwright::hw::gpu
