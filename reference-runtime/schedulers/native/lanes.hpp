#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <tuple>
#include <vector>

#include "dagwright/scheduling/cover.hpp"
#include "dagwright/scheduling/placement.hpp"
#include "node_table.hpp"
#include "ticket.hpp"

namespace dagwright::native {

/// Puts ready commands on lanes, and piles them up for whoever calls the driver next.
class Lanes {
 public:
  explicit Lanes(Placement placement) : placement_(std::move(placement)) {}

  LaneGroupId add_group(DeviceId device, Location location, std::span<const Stream> streams);

  /// `dependencies` are all in the task's context.
  Position place(const Task& task, Operation&& operation, const Positions& dependencies);

  std::size_t pile_size() const { return pile_.size(); }
  /// Whether the driver may block on something in the pile until it is complete.
  bool pile_may_block() const { return pile_may_block_; }
  /// Swaps the pile with `empty`. With `whole_batches`, commands that would be cut off from their batch stay
  /// for the next turn, by which time the rest of it may have come.
  void take_pile(std::vector<Ticket>& empty, bool whole_batches);
  void publish(const IssueReport& report);

  bool exists(Position position) const {
    return index_of(position.lane) < lanes_.size() && position.sequence <= lane(position).placed;
  }
  bool is_issued(Position position) const { return lane(position).timeline.issued() >= position.sequence; }
  bool is_complete(Position position) const {
    return lane(position).timeline.completed() >= position.sequence;
  }
  void complete(Position position);

  /// Someone waits for this position, so later commands should not stand in the way.
  void note_awaited(Position position);
  Cover cover(Position issued) const;
  Location location(Position position) const { return lane(position).location; }
  /// The last position of every lane.
  Frontier tails() const;

  void write_state(StateWriter& writer) const;

 private:
  struct Lane {
    Stream stream{};
    DeviceId device{};
    Location location{};
    LaneTimeline timeline;
    std::uint64_t placed = 0;
    Positions waited_for;
    FenceBefore tail_needs = FenceBefore::no;  ///< Whatever comes next.
    std::uint64_t tail_footprint = 0;

    auto fields() const { return std::tie(stream, timeline, placed, waited_for, tail_needs, tail_footprint); }
  };

  struct Group {
    std::uint32_t first;
    std::uint32_t count;

    auto fields() const { return std::tie(first, count); }
  };

  const Lane& lane(Position position) const { return lanes_[index_of(position.lane)]; }
  LaneId choose(Group group, const Positions& dependencies);
  static FenceBefore fence_before(const Lane& lane, const Task& next);

  Placement placement_;
  std::vector<Lane> lanes_;
  std::vector<Group> groups_;
  std::vector<Ticket> pile_;
  bool pile_may_block_ = false;
  Rhythm rhythm_;
  std::uint64_t placements_ = 0;
  std::vector<LaneView> views_;  ///< By lane.
};

}  // namespace dagwright::native
