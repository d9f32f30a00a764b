#pragma once

#include <algorithm>
#include <cstdint>
#include <tuple>
#include <utility>
#include <vector>

#include "dagwright/operation.hpp"
#include "dagwright/scheduling/driver_lane.hpp"
#include "frontier.hpp"

namespace dagwright::native {

/// Whether anyone may wait for the lane's previous command without wanting to wait for this one.
enum class FenceBefore : std::uint8_t {
  no,
  if_single,  ///< Someone might: worth an event, but not worth cutting a batch.
  always,     ///< Someone does.
};

constexpr std::uint64_t fold(std::uint64_t hash, std::uint64_t value) {
  hash = (hash + value + 1) * 0x9e3779b97f4a7c15;
  return hash ^ hash >> 32;
}

/// A command that has its place on a lane and is yet to be handed to the driver.
struct Ticket {
  explicit Ticket(Operation&& given) : operation(std::move(given)) {}

  CommandId command{};
  Position position;
  LaneGroupId group{};
  Stream stream{};
  DeviceId device{};
  FenceBefore fence_before = FenceBefore::no;
  std::uint64_t lane_completed = 0;  ///< What was known of the lane when the command was placed.
  Positions waits;                   ///< On other lanes of the context, all earlier in the pile.
  Operation operation;

  // The `Arranger` fills these in.
  std::uint32_t family = 0;
  /// A hash of its kind, and of how far back its predecessors lie. Equal shapes give equal batches.
  std::uint64_t shape = 0;

  auto fields() const {
    return std::tie(command, position, group, stream, device, fence_before, lane_completed, waits, operation);
  }
};

/// Where to cut the pile so that it ends with a whole batch.
struct Rhythm {
  std::size_t period = 1;
  std::size_t length = 1;   ///< Of the longest recent batch of that period.
  std::size_t singles = 0;  ///< Since the last batch.

  void note_batch(std::size_t its_period, std::size_t its_length) {
    *this = {its_period, its_period == period ? std::max(length, its_length) : its_length};
  }
  void note_single() {
    if (length != 1 && ++singles >= 2 * length) *this = {};
  }
  /// How many of the next `count` commands would follow the last whole batch. With none, no cut helps.
  std::size_t left_over(std::size_t count) const {
    const std::size_t ahead = (period - singles % period) % period;
    return count < ahead + length ? 0 : (count - ahead) % length;
  }

  auto fields() const { return std::tie(period, length, singles); }
};

/// What one turn at the driver has achieved.
struct IssueReport {
  std::vector<Position> issued;
  LaneNews news;
  std::uint64_t batched = 0;
  Rhythm rhythm;

  void clear() {
    issued.clear();
    news.clear();
    batched = 0;
    rhythm = {};
  }

  auto fields() const { return std::tie(issued, news, rhythm); }
};

}  // namespace dagwright::native
