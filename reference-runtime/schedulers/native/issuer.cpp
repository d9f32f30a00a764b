#include "issuer.hpp"

#include <algorithm>
#include <utility>

#include "dagwright/seams/observer.hpp"

namespace dagwright::native {
namespace {

/// A lane has between one and two times this many commands in flight before its issuer pauses. It bounds
/// memory on drivers whose queues have no depth of their own.
constexpr std::uint64_t commands_between_marks = 1024;

}  // namespace

Issuer::Issuer(const Services& services, bool batching)
    : world_(services.world), driver_(services.world.driver), errors_(services.errors), batching_(batching) {}

void Issuer::issue(std::span<const Ticket> pile, IssueReport& report) {
  for (const Ticket& ticket : pile) {
    Lane& lane = lane_of(ticket);
    note_complete(lane, ticket.lane_completed);
    const bool gathers = batching_ && std::holds_alternative<Launch>(ticket.operation);
    if (!gathers || !ticket.waits.empty() || ticket.fence_before == FenceBefore::always) {
      launch_run(lane);
      // The fence goes ahead of the waits, or it would stand for them too.
      if (ticket.fence_before != FenceBefore::no) fence_covering(lane, lane.timeline.issued());
      for (const Position dependency : ticket.waits) order_after(lane, dependency);
    }
    if (gathers) {
      lane.run.push_back(&ticket);
    } else {
      issue_single(lane, ticket);
    }
  }
  for (Lane* const lane : touched_) {
    launch_run(*lane);
    flush(*lane);
    lane->touched = false;
    report_.issued.push_back({lane->id, lane->timeline.issued()});
  }
  touched_.clear();
  std::swap(report, report_);
}

Issuer::Lane& Issuer::lane_of(const Ticket& ticket) {
  auto found = lanes_.find(ticket.position.lane);
  if (found == lanes_.end()) {
    EventPool& pool = event_pools_.try_emplace(ticket.device, driver_, ticket.device).first->second;
    found = lanes_.try_emplace(ticket.position.lane, world_, ticket, pool).first;
  }
  Lane& lane = found->second;
  if (!std::exchange(lane.touched, true)) touched_.push_back(&lane);
  return lane;
}

void Issuer::order_after(Lane& lane, Position dependency) {
  Lane& producer = lanes_.at(dependency.lane);
  launch_run(producer, dependency.sequence);
  const std::optional<Fence> fence = fence_covering(producer, dependency.sequence);
  if (!fence) return;
  // The producer must reach the device first: it may share a hardware queue with the consumer.
  flush(producer);
  errors_.attempt([&] { driver_.stream_wait(lane.stream, fence->event); });
  lane.unflushed = true;
}

void Issuer::launch_run(Lane& lane, std::uint64_t through) {
  const auto stop = std::partition_point(lane.run.begin(), lane.run.end(), [&](const Ticket* ticket) {
    return ticket->position.sequence <= through;
  });
  const auto may_be_awaited = [](const Ticket* ticket) { return ticket->fence_before != FenceBefore::no; };
  std::span<const Ticket* const> rest(lane.run.begin(), stop);
  for (bool new_remainder = true; !rest.empty();) {
    if (new_remainder) lane.batcher.anticipate(rest);
    if (may_be_awaited(rest.front())) fence_covering(lane, lane.timeline.issued());
    const auto batch = rest.first(lane.batcher.launch_prefix(rest));
    new_remainder = !batch.empty();
    if (batch.empty()) {
      issue_single(lane, *rest.front());
      rest = rest.subspan(1);
      continue;
    }
    report_.batched += batch.size();
    note_issued(lane, batch);
    if (std::any_of(batch.begin() + 1, batch.end(), may_be_awaited))
      fence_covering(lane, lane.timeline.issued());
    rest = rest.subspan(batch.size());
  }
  lane.run.erase(lane.run.begin(), stop);
}

void Issuer::issue_single(Lane& lane, const Ticket& ticket) {
  errors_.attempt([&] {
    if (const auto* const launch = std::get_if<Launch>(&ticket.operation)) {
      driver_.launch(lane.stream, ticket.command, *launch);
    } else if (const auto* const copy = std::get_if<Copy>(&ticket.operation)) {
      driver_.copy(lane.stream, ticket.command, *copy);
    } else if (const auto* const fill = std::get_if<Fill>(&ticket.operation)) {
      driver_.fill(lane.stream, ticket.command, *fill);
    }
  });
  const Ticket* const issued = &ticket;
  note_issued(lane, {&issued, 1});
}

void Issuer::note_issued(Lane& lane, std::span<const Ticket* const> tickets) {
  lane.timeline.set_issued(tickets.back()->position.sequence);
  lane.unflushed = true;
  if (world_.observer != nullptr) {
    for (const Ticket* const ticket : tickets) world_.observer->issued(ticket->command);
  }
  limit_work_in_flight(lane);
}

void Issuer::limit_work_in_flight(Lane& lane) {
  const std::uint64_t since_mark = lane.timeline.issued() - std::max(lane.mark, lane.timeline.completed());
  if (!world_.platform.reaches(since_mark, commands_between_marks, 2)) return;
  const std::uint64_t previous_mark = std::exchange(lane.mark, lane.timeline.issued());
  fence_covering(lane, lane.mark);
  if (const std::optional<Fence> fence = fence_covering(lane, previous_mark)) {
    Meter(world_.platform).charge(Work::pause);
    errors_.attempt([&] { driver_.wait(fence->event); });
    note_complete(lane, fence->sequence);
    report_.completed.push_back({lane.id, fence->sequence});
  }
}

std::optional<Fence> Issuer::fence_covering(Lane& lane, std::uint64_t sequence) {
  if (sequence <= lane.timeline.completed()) return std::nullopt;
  std::optional<Fence> fence = lane.timeline.cover(sequence);
  if (fence) return fence;
  errors_.attempt([&] {
    const DriverEvent event = lane.events.take();
    driver_.record(lane.stream, event);
    fence = Fence{lane.timeline.issued(), event};
    lane.timeline.add(*fence);
    lane.unflushed = true;
    report_.fences.push_back({lane.id, *fence});
  });
  // With no fence to order against, draining the lane still keeps its consumers behind it.
  if (!fence) errors_.attempt([&] { driver_.wait(lane.stream); });
  return fence;
}

void Issuer::note_complete(Lane& lane, std::uint64_t sequence) {
  lane.timeline.complete(sequence, [&](DriverEvent event) { lane.events.give_back(event); });
}

void Issuer::flush(Lane& lane) {
  if (std::exchange(lane.unflushed, false) && driver_.traits().needs_flush) {
    errors_.attempt([&] { driver_.flush(lane.stream); });
  }
}

}  // namespace dagwright::native
