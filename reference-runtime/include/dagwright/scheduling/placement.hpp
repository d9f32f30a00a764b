#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <string>

namespace dagwright {

/// What a placement may know of one candidate lane.
struct LaneView {
  bool idle = false;                ///< All its work is known to be complete.
  bool ends_in_dependency = false;  ///< Its last command is one that the new command must follow.
  std::uint64_t last_used = 0;      ///< Grows with each placement; only its order means anything.
  std::uint32_t dependencies = 0;   ///< Of the new command, that are not known to be complete.
  double usage = 0;                 ///< Grows with recent commands; 0 where the scheduler keeps no count.
};

/// Picks the lane for a command of an out-of-order queue, as an index into `lanes`. It runs under the graph
/// lock, and must be a pure function of its argument: the search cannot see any state of its own.
using Placement = std::function<std::size_t(std::span<const LaneView> lanes)>;

/// Continues a dependency's lane, else takes an idle one, else the one that was used longest ago.
std::size_t place_by_affinity(std::span<const LaneView> lanes);
std::size_t place_round_robin(std::span<const LaneView> lanes);
/// AdaptiveCpp's: the lane with the most dependencies, then the least used, then the first.
std::size_t place_by_dependencies(std::span<const LaneView> lanes);

/// By name, as the option `placement` takes them.
using Placements = std::map<std::string, Placement>;
Placements shipped_placements();

}  // namespace dagwright
