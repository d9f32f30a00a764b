#pragma once

#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <cstdint>
#include <optional>
#include <vector>

#include "dagwright/rules/program_check.hpp"

namespace dagwright::rules {

/// What must happen before what, in every schedule. Each op has three moments: its start and its finish,
/// between which its accesses last, and the moment when its thread or host task is past it.
struct ProgramGraph {
  using Moment = std::uint32_t;
  /// An edge leads from a moment to one that it waits for.
  using Edges = boost::compressed_sparse_row_graph<boost::directedS, boost::no_property, boost::no_property,
                                                   boost::no_property, Moment, std::uint32_t>;

  static constexpr Moment start(Program::OpIndex op) { return 3 * op; }
  static constexpr Moment finish(Program::OpIndex op) { return 3 * op + 1; }
  static constexpr Moment passed(Program::OpIndex op) { return 3 * op + 2; }
  static constexpr Program::OpIndex op_of(Moment moment) { return moment / 3; }

  Edges waits_for;
  /// The moments that can come, in one order in which they can. The others wait for ever.
  std::vector<Moment> order;
  /// Some flag can be set from several places. No edge stands for its await, so the graph may understate
  /// order.
  bool has_choices = false;

  /// Nothing if the order of threads could change the graph.
  static std::optional<ProgramGraph> of(const Program& program);
  bool hangs() const { return order.size() != num_vertices(waits_for); }
};

struct RaceSearch {
  bool exhaustive = true;
  std::optional<std::string> race;
};

RaceSearch find_race(const Program& program, const ProgramGraph& graph, const Limits& limits);

}  // namespace dagwright::rules
