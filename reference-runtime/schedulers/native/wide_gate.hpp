#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <tuple>

#include "dagwright/scheduling/lane_timeline.hpp"
#include "dagwright/seams/platform.hpp"

namespace dagwright::native {

/// Judges whether a batch may span lanes. Such a batch makes each of its lanes wait for all the others, which
/// pays only while kernels are shorter than their launches. That is judged by whether the device keeps up.
class WideGate {
 public:
  bool is_open() const { return singles_to_go_ == 0; }

  void note_single() {
    if (singles_to_go_ != 0) --singles_to_go_;
    singles_since_batch_ = std::min(singles_since_batch_ + 1, singles_that_end_a_series);
    if (singles_since_batch_ == singles_that_end_a_series) recent_ = {};
  }

  /// To begin a series of batches, the lanes' `tails` have to drain in the time that their launches took. To
  /// go on with one, the batch before last has to end in the time that single launches would have taken. If
  /// not, the gate closes for a while.
  template <class IsComplete>
  bool admits(std::span<const Position> tails, Platform& platform, const IsComplete& is_complete) {
    const bool in_series = recent_.back().last.sequence != 0;
    const std::span<const Position> awaited = in_series ? std::span(&recent_.front().last, 1) : tails;
    const std::size_t most_pauses =
        (in_series ? recent_.front().commands : pauses_to_drain) + singles_since_batch_;
    std::size_t pauses = 0;
    for (const Position position : awaited) {
      while (position.sequence != 0 && !is_complete(position)) {
        if (platform.reaches(++pauses, most_pauses, 1)) return close();
        platform.work(launch_ns);
      }
    }
    return true;
  }

  void note_batch(Position last, std::size_t commands) {
    recent_ = {recent_.back(), {last, commands}};
    singles_since_batch_ = 0;
    closure_ = std::max(closure_ - closure_ / 16, shortest_closure);
  }

  auto fields() const { return std::tie(recent_, singles_since_batch_, singles_to_go_, closure_); }

 private:
  /// About what one takes, with its share of events and waits.
  static constexpr Nanoseconds launch_ns = 4'500;
  static constexpr std::size_t pauses_to_drain = 16;
  // In single launches.
  static constexpr std::size_t singles_that_end_a_series = 256;
  static constexpr std::size_t shortest_closure = 128;
  static constexpr std::size_t longest_closure = 65'536;

  struct Launched {
    Position last;
    std::size_t commands = 0;

    auto fields() const { return std::tie(last, commands); }
  };

  bool close() {
    recent_ = {};
    singles_to_go_ = closure_;
    closure_ = std::min(4 * closure_, longest_closure);
    return false;
  }

  std::array<Launched, 2> recent_{};
  std::size_t singles_since_batch_ = 0;
  std::size_t singles_to_go_ = 0;
  std::size_t closure_ = shortest_closure;
};

}  // namespace dagwright::native
