#include "lanes.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include "prefetch.hpp"

namespace dagwright::native {

LaneGroupId Lanes::add_group(DeviceId device, Location location, std::span<const Stream> streams) {
  groups_.push_back({static_cast<std::uint32_t>(lanes_.size()), static_cast<std::uint32_t>(streams.size())});
  for (const Stream stream : streams) {
    Lane& lane = lanes_.emplace_back();
    lane.stream = stream;
    lane.device = device;
    lane.location = location;
    views_.push_back({.idle = true});
  }
  return static_cast<LaneGroupId>(groups_.size() - 1);
}

Position Lanes::place(const Task& task, Operation&& operation, const Positions& dependencies) {
  const LaneId id = choose(groups_[index_of(task.lanes)], dependencies);
  Lane& lane = lanes_[index_of(id)];
  pile_may_block_ |= task.blocks_issuer;

  prefetch_room(pile_);
  Ticket& ticket = pile_.emplace_back(std::move(operation));
  ticket.command = task.command;
  ticket.group = task.lanes;
  ticket.stream = lane.stream;
  ticket.device = lane.device;
  ticket.fence_before = fence_before(lane, task);
  ticket.lane_completed = lane.timeline.completed();
  for (const Position dependency : dependencies) {
    if (dependency.lane != id && !is_complete(dependency) && lane.waited_for.add(dependency)) {
      ticket.waits.add(dependency);
    }
  }

  ticket.position = {id, ++lane.placed};
  views_[index_of(id)] = {.idle = false, .last_used = ++placements_};
  lane.tail_needs = task.event_wanted ? FenceBefore::if_single : FenceBefore::no;
  lane.tail_footprint = task.footprint;
  return ticket.position;
}

LaneId Lanes::choose(Group group, const Positions& dependencies) {
  if (group.count == 1) return LaneId{group.first};
  const std::span<LaneView> views = std::span(views_).subspan(group.first, group.count);
  for (const Position dependency : dependencies) {
    LaneView& view = views_[index_of(dependency.lane)];
    view.ends_in_dependency = lane(dependency).placed == dependency.sequence;
    view.dependencies = is_complete(dependency) ? 0 : 1;
  }
  const auto chosen = static_cast<std::uint32_t>(placement_(views) % group.count);
  for (const Position dependency : dependencies) {
    LaneView& view = views_[index_of(dependency.lane)];
    view.ends_in_dependency = false;
    view.dependencies = 0;
  }
  return LaneId{group.first + chosen};
}

FenceBefore Lanes::fence_before(const Lane& lane, const Task& next) {
  if (lane.timeline.completed() == lane.placed) return FenceBefore::no;
  // A command with the tail's very accesses replaces it in every buffer, so no later one can come to depend
  // on the tail alone.
  const bool still_named = lane.tail_footprint != 0 && lane.tail_footprint != next.footprint;
  return std::max(lane.tail_needs, still_named ? FenceBefore::if_single : FenceBefore::no);
}

void Lanes::take_pile(std::vector<Ticket>& empty, bool whole_batches) {
  pile_.swap(empty);
  if (std::exchange(pile_may_block_, false) || !whole_batches) return;
  const auto rest = empty.end() - static_cast<std::ptrdiff_t>(rhythm_.left_over(empty.size()));
  pile_.assign(std::make_move_iterator(rest), std::make_move_iterator(empty.end()));
  empty.erase(rest, empty.end());
}

void Lanes::publish(const IssueReport& report) {
  rhythm_ = report.rhythm;
  for (const auto& [lane, sequence] : report.issued) lanes_[index_of(lane)].timeline.set_issued(sequence);
  for (const auto& [lane, fence] : report.news.fences) lanes_[index_of(lane)].timeline.add(fence);
}

void Lanes::complete(Position position) {
  Lane& completed = lanes_[index_of(position.lane)];
  completed.timeline.complete(position.sequence);
  views_[index_of(position.lane)].idle = completed.timeline.completed() == completed.placed;
}

void Lanes::note_awaited(Position position) {
  Lane& awaited = lanes_[index_of(position.lane)];
  if (position.sequence == awaited.placed) awaited.tail_needs = FenceBefore::always;
}

Cover Lanes::cover(Position issued) const {
  return Cover::of(issued, lane(issued).timeline, lane(issued).stream);
}

Frontier Lanes::tails() const {
  Frontier all;
  for (std::uint32_t id = 0; id < lanes_.size(); ++id) {
    const Position tail{LaneId{id}, lanes_[id].placed};
    if (!is_complete(tail)) all.positions.add(tail);
  }
  return all;
}

void Lanes::write_state(StateWriter& writer) const {
  writer(groups_, pile_, pile_may_block_, rhythm_, placements_);
  for (std::size_t index = 0; index < lanes_.size(); ++index) {
    const Lane& lane = lanes_[index];
    writer(lane.stream, lane.placed);
    if (lane.placed != 0) writer(lane, views_[index].last_used);
  }
}

}  // namespace dagwright::native
