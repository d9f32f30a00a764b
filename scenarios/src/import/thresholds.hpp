#pragma once

#include "dagwright/ids.hpp"

namespace dagwright::scenarios::importing {

/// The host's and the device's clocks are aligned only to about this.
inline constexpr Nanoseconds clock_skew_ns = 5'000;
/// A call that takes longer did more than queue its work.
inline constexpr Nanoseconds longest_plain_call_ns = 50'000;
/// A queued command that starts later than this after the one before it was held up by something else.
inline constexpr Nanoseconds longest_plain_gap_ns = 30'000;
/// The same for news that crosses between host and device.
inline constexpr Nanoseconds longest_plain_latency_ns = 200'000;

}  // namespace dagwright::scenarios::importing
