#pragma once

#include <cstddef>

#include "timeline.hpp"

namespace dagwright::scenarios::importing {

struct EdgeCounts {
  std::size_t recorded = 0;
  std::size_t inferred = 0;
};

/// Fills in each command's `after`, with commands submitted before it.
EdgeCounts add_cross_stream_edges(Timeline& timeline);

}  // namespace dagwright::scenarios::importing
