#include <boost/algorithm/string/replace.hpp>

#include "dagwright/rules/wait_for_graph.hpp"

namespace dagwright::rules {
namespace {

/// Boost's writer leaves backslashes alone, and they start escapes in a label.
std::string label(std::string text) {
  boost::replace_all(text, "\\", "\\\\");
  boost::replace_all(text, "\"", "\\\"");
  boost::replace_all(text, "&", "&amp;");
  return " [label=\"" + text + "\"];\n";
}

std::string statements(const std::vector<WaitForGraph::Vertex>& vertices, std::size_t first_number) {
  std::string text;
  for (std::size_t from = 0; from < vertices.size(); ++from) {
    const WaitForGraph::Vertex& vertex = vertices[from];
    const std::string node = "  " + std::to_string(first_number + from);
    const bool is_dead_end = vertex.edges.empty() && !vertex.dead_end.empty();
    text += node + label(is_dead_end ? vertex.name + " " + vertex.dead_end : vertex.name);
    for (const WaitForGraph::Edge& edge : vertex.edges)
      text += node + " -> " + std::to_string(first_number + edge.to) + label(edge.relation);
  }
  return text;
}

}  // namespace

std::string to_dot(const WaitForGraph& graph) {
  std::string text = "digraph wait_for {\n  node [shape=box];\n" + statements(graph.vertices, 0);
  if (!graph.schedulers_own.empty()) {
    text += "  subgraph cluster_scheduler {\n  label=\"inside the scheduler\";\n" +
            statements(graph.schedulers_own, graph.vertices.size()) + "  }\n";
  }
  return text + "}\n";
}

}  // namespace dagwright::rules
