#pragma once

#include <algorithm>
#include <cstdint>

#include "dagwright/ids.hpp"

namespace dagwright::native {

/// Judges whether submissions are running ahead of the driver: whether, several times in a row, the next one
/// came sooner than the driver had taken over the last. It holds times, so only `Platform::choose` may see
/// its answer.
class Pace {
 public:
  /// A submission found the driver idle.
  bool is_ahead(Nanoseconds now_ns) {
    streak_ = now_ns - idle_since_ns_ < turn_ns_ ? std::min(streak_ + 1, streak_that_is_ahead) : 0;
    return streak_ == streak_that_is_ahead;
  }

  void turn_ended(Nanoseconds began_ns, Nanoseconds now_ns) {
    turn_ns_ = std::min(now_ns - began_ns, longest_turn_ns);
    idle_since_ns_ = now_ns;
  }

  /// A program that waits for its results is not ahead of them.
  void caller_waited() { streak_ = 0; }

 private:
  static constexpr std::uint32_t streak_that_is_ahead = 4;
  /// A longer turn was a large pile or a blocked call, which says nothing about one launch.
  static constexpr Nanoseconds longest_turn_ns = 10'000;

  Nanoseconds idle_since_ns_ = 0;
  Nanoseconds turn_ns_ = 0;
  std::uint32_t streak_ = 0;
};

}  // namespace dagwright::native
