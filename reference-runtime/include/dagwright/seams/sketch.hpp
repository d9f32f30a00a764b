#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "dagwright/ids.hpp"

namespace dagwright {

/// A scheduler's own graph, as `check --dot` draws it beside a finding.
struct Sketch {
  struct Node {
    std::uint64_t id;
    CommandId command;  ///< Its description comes first, unless it is `none`.
    std::string text;
    std::optional<BufferId> buffer{};  ///< If it stands for one, its name comes first.
  };

  struct Edge {
    std::uint64_t from;
    std::uint64_t to;  ///< The edge is left out if no node has this id.
    std::string relation;
  };

  std::vector<Node> nodes;
  std::vector<Edge> edges;
};

/// Called only while every thread stands still, so it takes no lock.
using Sketcher = std::function<Sketch()>;

}  // namespace dagwright
