#pragma once

#include <optional>
#include <vector>

#include "dag.hpp"

namespace dagwright::acpp {

/// Adds commands and their edges, on the submitting thread.
class DagBuilder {
 public:
  DagBuilder(const World& world, Dag& dag) : world_(world), dag_(dag) {}

  /// Throws `InputError` if the command names a closed buffer or a foreign event.
  void validate(const Command& command) const;

  Questions conflicting_users(const Command& command) const;

  /// Whether the caller may hand the command to the driver itself.
  bool can_be_instant(const Command& command) const;

  NodeId add(Command& command, bool instant);

  /// What a wait for the queue, or a barrier, has to cover, oldest first.
  std::vector<NodeId> outstanding(QueueId queue) const;

 private:
  NodeId add_requirement(const Access& access, Location location, QueueId queue);
  void add_edge(std::vector<NodeId>& edges, NodeId dependency);
  void add_user(NodeId user, const Access& access);
  /// With no visited set, as upstream.
  bool reaches(NodeId from, NodeId to, int depth);

  const World& world_;
  Dag& dag_;
};

}  // namespace dagwright::acpp
