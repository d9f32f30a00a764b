#pragma once

#include <cstddef>
#include <cstdint>

#include "dagwright/scheduling/common_options.hpp"

namespace dagwright::acpp {

/// When the driver is asked whether a command is complete. Elsewhere a remembered yes is used.
enum class EventQueries : std::uint8_t {
  everywhere,  ///< At every use, and of everything in flight whenever a node joins it.
  once,        ///< Of everything in flight, at the start of each flush.
  waiter,      ///< Never: a thread of its own waits instead.
};

struct Options {
  EventQueries event_queries = EventQueries::waiter;
  std::size_t flush_after = 0;  ///< Nodes, of which a command has one and another for each access.
  bool instant = false;
  bool coarse_events = false;
  Placement placement;
  std::size_t lanes = 0;  ///< For kernels, and as many again for copies.
  CommonOptions common;
};

}  // namespace dagwright::acpp
