#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace dagwright::rules {

/// Who waits for whom, in words.
struct WaitForGraph {
  struct Edge {
    std::size_t to;
    std::string relation;  ///< Reads between the two names.
  };

  struct Vertex {
    std::string name;
    std::vector<Edge> edges;
    std::string dead_end;       ///< Reads after the name, if there are no edges.
    bool must_be_told = false;  ///< Even if nothing waits for it.
  };

  std::vector<Vertex> vertices;
  std::vector<Vertex> schedulers_own{};  ///< A graph apart, which only `to_dot` shows.
  /// Some thread or host task waits only for what the monitor cannot see, such as a real device.
  bool may_go_on = false;
};

/// A line for each link: a shortest cycle if there is one, then what each other vertex that must be told is
/// stuck behind. The middle of a long chain is left out. `heading` is for a graph with no cycle.
std::string explain(const WaitForGraph& graph, const std::string& heading = "Nothing can move");

bool has_cycle(const WaitForGraph& graph);

/// The vertices of a shortest cycle, with the first again at the end, or else of the first chain that
/// `explain` tells.
std::vector<std::size_t> telling_path(const WaitForGraph& graph);

/// In Graphviz's language.
std::string to_dot(const WaitForGraph& graph);

}  // namespace dagwright::rules
