#pragma once

#include <vector>

#include "dagwright/scenarios/scenario.hpp"

namespace dagwright::scenarios {

/// A copy step between two named objects, as the families that its ends belong to.
struct CopyEnds {
  const Reference* from;
  const Reference* to;
};

/// Sets `all_bytes_count` wherever a copy could carry a byte from between the words into one.
void mark_bytes_that_count(Scenario& scenario, const std::vector<CopyEnds>& copies);

/// What is copied from opaque storage is opaque.
void spread_opacity(Scenario& scenario, const std::vector<CopyEnds>& copies);

}  // namespace dagwright::scenarios
