#pragma once

#include "dagwright/seams/sketch.hpp"
#include "graph.hpp"

namespace dagwright::dpcpp {

/// The commands with their states, edges and blocked users, each buffer's leaves, and the graph lock.
Sketch sketch(const Graph& graph, const SharedMutex& graph_lock);

}  // namespace dagwright::dpcpp
