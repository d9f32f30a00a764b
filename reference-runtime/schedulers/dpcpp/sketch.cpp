#include "sketch.hpp"

#include <algorithm>
#include <array>
#include <string>

namespace dagwright::dpcpp {
namespace {

constexpr std::array kind_names{"device command", "host task", "connection", "host update", "empty command"};
constexpr std::array state_names{"ready", "blocked", "being enqueued", "enqueued"};

}  // namespace

Sketch sketch(const Graph& graph, const SharedMutex& graph_lock) {
  Sketch drawn;
  const auto link = [&](std::uint64_t from, const std::vector<NodeId>& targets, const char* relation) {
    for (const NodeId to : std::set(targets.begin(), targets.end()))
      drawn.edges.push_back({from, index_of(to), relation});
  };
  for (const auto& [id, node] : graph.nodes.all()) {
    const bool is_users = node.command != CommandId::none && node.kind <= Node::Kind::host_task;
    const std::string kind = is_users ? "" : std::string(kind_names.at(index_of(node.kind))) + ", ";
    drawn.nodes.push_back({index_of(id), node.command, kind + state_names.at(index_of(node.state))});
    link(index_of(id), node.memory_edges, "memory edge");
    const auto link_events = [&, from = index_of(id), &edges = node.memory_edges](std::vector<NodeId> events,
                                                                                  const char* relation) {
      std::erase_if(events, [&](NodeId event) { return std::ranges::contains(edges, event); });
      link(from, events, relation);
    };
    link_events(node.backend_events, "backend event");
    link_events(node.host_events, "host event");
    link(index_of(id), node.blocked_users, "blocked user");
  }
  std::uint64_t spare_id = UINT64_MAX;
  for (const auto& [buffer, record] : graph.records) {
    drawn.nodes.push_back({spare_id, CommandId::none, "", buffer});
    for (const auto* const leaves : {&record.reads, &record.writes}) {
      link(spare_id, leaves->ring, leaves == &record.reads ? "read leaf" : "write leaf");
      link(spare_id, leaves->accessors, "accessor leaf");
    }
    --spare_id;
  }
  drawn.nodes.push_back({spare_id, CommandId::none, "graph lock, " + graph_lock.describe()});
  return drawn;
}

}  // namespace dagwright::dpcpp
