#include "dagwright/scheduling/placement.hpp"

#include <algorithm>

namespace dagwright {

std::size_t place_by_affinity(std::span<const LaneView> lanes) {
  auto lane = std::ranges::find_if(lanes, [](const LaneView& view) { return view.ends_in_dependency; });
  if (lane == lanes.end()) {
    lane = std::ranges::find_if(lanes, [](const LaneView& view) { return view.idle; });
  }
  return lane == lanes.end() ? place_round_robin(lanes) : static_cast<std::size_t>(lane - lanes.begin());
}

std::size_t place_round_robin(std::span<const LaneView> lanes) {
  const auto lane = std::ranges::min_element(
      lanes, [](const LaneView& one, const LaneView& other) { return one.last_used < other.last_used; });
  return static_cast<std::size_t>(lane - lanes.begin());
}

std::size_t place_by_dependencies(std::span<const LaneView> lanes) {
  const auto lane = std::ranges::min_element(lanes, [](const LaneView& one, const LaneView& other) {
    return one.dependencies != other.dependencies ? one.dependencies > other.dependencies
                                                  : one.usage < other.usage;
  });
  return static_cast<std::size_t>(lane - lanes.begin());
}

Placements shipped_placements() {
  return {{"affinity", place_by_affinity},
          {"dependencies", place_by_dependencies},
          {"round-robin", place_round_robin}};
}

}  // namespace dagwright
