#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>

#include "dagwright/seams/platform.hpp"

namespace dagwright::native {

/// Judges whether submissions are running ahead of the driver: whether, several times in a row, the next one
/// came sooner than the driver had taken over the last. It holds times, so only `Platform::choose` may see
/// its answer.
class Pace {
 public:
  /// For a submission that found the driver idle.
  bool is_ahead(Platform& clock) {
    const bool hurried = turn_ns_ != 0 && clock.now() - idle_since_ns_ < turn_ns_;
    streak_ = hurried ? std::min(streak_ + 1, streak_that_is_ahead) : 0;
    return streak_ == streak_that_is_ahead &&
           (burst_ >= burst_that_repays_a_thread || last_burst_ >= burst_that_repays_a_wake_up);
  }

  void note_kernel() { ++burst_; }

  /// The first turn after a wait is not timed, so a program that waits for each result never reads the clock.
  bool wants_turn_timed() { return !std::exchange(just_waited_, false); }

  void turn_ended(Nanoseconds began_ns, Nanoseconds ended_ns) {
    turn_ns_ = std::min(ended_ns - began_ns, longest_turn_ns);
    idle_since_ns_ = ended_ns;
  }

  /// A program that waits for its results is not ahead of them.
  void caller_waited() {
    if (burst_ != 0) last_burst_ = std::exchange(burst_, 0);
    just_waited_ = true;
    turn_ns_ = 0;
  }

 private:
  static constexpr std::uint32_t streak_that_is_ahead = 3;
  // A burst is the kernels between two waits. The last one predicts the present one.
  static constexpr std::uint64_t burst_that_repays_a_wake_up = 16;
  static constexpr std::uint64_t burst_that_repays_a_thread = 64;
  /// A longer turn was a large pile or a blocked call, which says nothing about one launch.
  static constexpr Nanoseconds longest_turn_ns = 10'000;

  Nanoseconds idle_since_ns_ = 0;
  Nanoseconds turn_ns_ = 0;
  std::uint32_t streak_ = 0;
  std::uint64_t burst_ = 0;
  std::uint64_t last_burst_ = 0;
  bool just_waited_ = false;
};

}  // namespace dagwright::native
