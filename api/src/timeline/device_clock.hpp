#pragma once

#include <vector>

#include "dagwright/ids.hpp"

namespace dagwright {

/// The moment at which a stream passed a stamp.
struct Stamp {
  Nanoseconds asked_at_ns = 0;  ///< By the host's clock, before the stamp was given to the stream.
  Nanoseconds time_ns = 0;      ///< By the device's.
};

/// Moves one device's times to the host's clock. Each becomes the earliest that it can have been, given that
/// no stamp is passed before it is asked for, and that the clocks drift by less than 200 parts in a million.
/// So it is early by about the latency of the quickest stamp nearby, and the stamps keep their order.
void move_to_host_clock(std::vector<Stamp*> stamps);

}  // namespace dagwright
