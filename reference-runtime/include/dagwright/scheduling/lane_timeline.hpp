#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <tuple>
#include <vector>

#include "dagwright/seams/driver.hpp"
#include "dagwright/seams/state_writer.hpp"

namespace dagwright {

/// A lane is a stream, as a scheduler sees it.
enum class LaneId : std::uint32_t {};

/// The `sequence`th item of a lane, counted from 1. It is complete only after all those before it.
struct Position {
  LaneId lane{};
  std::uint64_t sequence = 0;

  auto fields() const { return std::tie(lane, sequence); }
};

/// A driver event that was recorded when the lane had been given `sequence` items.
struct Fence {
  std::uint64_t sequence = 0;
  DriverEvent event{};

  auto fields() const { return std::tie(sequence, event); }
};

/// How far a lane has been issued, how far it is known to be complete, and the fences in between.
class LaneTimeline {
 public:
  std::uint64_t issued() const { return issued_; }
  std::uint64_t completed() const { return completed_; }
  void set_issued(std::uint64_t sequence) { issued_ = sequence; }

  void add(Fence fence) {
    if (fence.sequence > completed_) fences_.push_back(fence);
  }

  /// The earliest fence whose completion implies that of `sequence`.
  std::optional<Fence> cover(std::uint64_t sequence) const {
    const std::span<const Fence> fences = pending();
    const auto found =
        std::ranges::partition_point(fences, [&](const Fence& fence) { return fence.sequence < sequence; });
    return found == fences.end() ? std::nullopt : std::optional(*found);
  }

  /// Calls `passed(event)` for each fence that is no longer needed.
  template <class Passed>
  void complete(std::uint64_t sequence, const Passed& passed) {
    completed_ = std::max(completed_, sequence);
    while (first_ < fences_.size() && fences_[first_].sequence <= completed_) passed(fences_[first_++].event);
    if (2 * first_ >= fences_.size()) {
      fences_.erase(fences_.begin(), fences_.begin() + static_cast<std::ptrdiff_t>(first_));
      first_ = 0;
    }
  }

  void complete(std::uint64_t sequence) {
    complete(sequence, [](DriverEvent /*event*/) {});
  }

  void write_state(StateWriter& writer) const { writer(issued_, completed_, pending()); }

 private:
  std::span<const Fence> pending() const { return std::span(fences_).subspan(first_); }

  std::uint64_t issued_ = 0;
  std::uint64_t completed_ = 0;
  std::vector<Fence> fences_;
  std::size_t first_ = 0;
};

}  // namespace dagwright
