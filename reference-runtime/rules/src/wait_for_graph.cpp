#include "dagwright/rules/wait_for_graph.hpp"

#include <algorithm>
#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/breadth_first_search.hpp>
#include <boost/graph/strong_components.hpp>
#include <cstdint>

namespace dagwright::rules {
namespace {

using Digraph = boost::adjacency_list<boost::vecS, boost::vecS, boost::directedS>;
using Path = std::vector<std::size_t>;

/// The shortest way from `start` back to itself, which must exist. It lists `start` at both ends.
Path shortest_cycle(const Digraph& digraph, std::size_t start) {
  std::vector<std::size_t> parent(num_vertices(digraph), SIZE_MAX);
  std::vector<std::size_t> distance(num_vertices(digraph), SIZE_MAX);
  std::vector<boost::default_color_type> colours(num_vertices(digraph));
  distance[start] = 0;
  const auto recorder = std::pair(boost::record_predecessors(parent.data(), boost::on_tree_edge()),
                                  boost::record_distances(distance.data(), boost::on_tree_edge()));
  boost::breadth_first_search(digraph, start,
                              boost::visitor(boost::make_bfs_visitor(recorder)).color_map(colours.data()));
  std::size_t last = SIZE_MAX;
  for (std::size_t vertex = 0; vertex < distance.size(); ++vertex) {
    if (edge(vertex, start, digraph).second && (last == SIZE_MAX || distance[vertex] < distance[last]))
      last = vertex;
  }
  Path cycle{start};
  for (; last != start; last = parent[last]) cycle.push_back(last);
  cycle.push_back(start);
  std::ranges::reverse(cycle);
  return cycle;
}

Path find_cycle(const WaitForGraph& graph) {
  const std::size_t count = graph.vertices.size();
  Digraph digraph(count);
  for (std::size_t from = 0; from < count; ++from) {
    for (const WaitForGraph::Edge& edge : graph.vertices[from].edges) add_edge(from, edge.to, digraph);
  }
  std::vector<std::size_t> component(count);
  boost::strong_components(
      digraph, boost::make_iterator_property_map(component.begin(), get(boost::vertex_index, digraph)));
  for (std::size_t from = 0; from < count; ++from) {
    for (const WaitForGraph::Edge& edge : graph.vertices[from].edges) {
      if (component[edge.to] == component[from]) return shortest_cycle(digraph, from);
    }
  }
  return {};
}

/// Up to a dead end or a vertex that has been told, and marks the others as told.
Path chain_from(const WaitForGraph& graph, std::size_t start, std::vector<bool>& told) {
  Path path{start};
  for (; !told[path.back()] && !graph.vertices[path.back()].edges.empty();
       path.push_back(graph.vertices[path.back()].edges.front().to)) {
    told[path.back()] = true;
  }
  return path;
}

std::string tell(const WaitForGraph& graph, const Path& path) {
  constexpr std::size_t shown_at_each_end = 6;
  std::string text;
  const std::size_t links = path.size() - 1;
  for (std::size_t link = 0; link < links; ++link) {
    if (link == shown_at_each_end && links > 2 * shown_at_each_end + 1) {
      text += "  ... " + std::to_string(links - 2 * shown_at_each_end) + " more links ...\n";
      link = links - shown_at_each_end;
    }
    const WaitForGraph::Vertex& from = graph.vertices[path[link]];
    const auto edge = std::ranges::find_if(
        from.edges, [&](const WaitForGraph::Edge& candidate) { return candidate.to == path[link + 1]; });
    text += "  " + from.name + " " + edge->relation + " " + graph.vertices[edge->to].name + "\n";
  }
  return text;
}

}  // namespace

bool has_cycle(const WaitForGraph& graph) { return !find_cycle(graph).empty(); }

Path telling_path(const WaitForGraph& graph) {
  if (Path cycle = find_cycle(graph); !cycle.empty()) return cycle;
  std::vector<bool> told(graph.vertices.size());
  for (std::size_t start = 0; start < graph.vertices.size(); ++start) {
    if (graph.vertices[start].must_be_told) return chain_from(graph, start, told);
  }
  return {};
}

std::string explain(const WaitForGraph& graph, const std::string& heading) {
  std::string text;
  std::vector<bool> told(graph.vertices.size());
  if (const Path cycle = find_cycle(graph); !cycle.empty()) {
    text = "These wait for one another in a cycle:\n" + tell(graph, cycle);
    for (const std::size_t vertex : cycle) told[vertex] = true;
  }

  std::string chains;
  for (std::size_t start = 0; start < graph.vertices.size(); ++start) {
    if (!graph.vertices[start].must_be_told || told[start]) continue;
    const Path path = chain_from(graph, start, told);
    chains += tell(graph, path);
    const WaitForGraph::Vertex& last = graph.vertices[path.back()];
    if (!told[path.back()]) chains += "  " + last.name + " " + last.dead_end + "\n";
    told[path.back()] = true;
  }
  if (!chains.empty()) text += (text.empty() ? heading + ":\n" : "Also stuck:\n") + chains;
  return text.empty() ? heading + ", and no thread is in a wait that the runtime was told of.\n" : text;
}

}  // namespace dagwright::rules
