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

}  // namespace

std::string to_dot(const WaitForGraph& graph) {
  std::string text = "digraph wait_for {\n  node [shape=box];\n";
  for (std::size_t from = 0; from < graph.vertices.size(); ++from) {
    const WaitForGraph::Vertex& vertex = graph.vertices[from];
    text += "  " + std::to_string(from) +
            label(vertex.edges.empty() ? vertex.name + " " + vertex.dead_end : vertex.name);
    for (const WaitForGraph::Edge& edge : vertex.edges) {
      text += "  " + std::to_string(from) + " -> " + std::to_string(edge.to) + label(edge.relation);
    }
  }
  return text + "}\n";
}

}  // namespace dagwright::rules
