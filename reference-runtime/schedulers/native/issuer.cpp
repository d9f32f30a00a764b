#include "issuer.hpp"

#include <algorithm>
#include <utility>

#include "dagwright/seams/observer.hpp"

namespace dagwright::native {

void Issuer::issue(std::span<const Ticket> pile, IssueReport& report) {
  for (const Ticket& ticket : pile) {
    Lane& lane = lane_of(ticket);
    lane.note_complete(ticket.lane_completed);
    const bool gathers = batching_ && std::holds_alternative<Launch>(ticket.operation);
    if (!gathers || !ticket.waits.empty() || ticket.fence_before == FenceBefore::always) {
      launch_run(lane);
      // The fence goes ahead of the waits, or it would stand for them too.
      if (ticket.fence_before != FenceBefore::no) lane.fence_covering(lane.issued());
      for (const Position dependency : ticket.waits) {
        Lane& producer = lanes_.at(dependency.lane);
        launch_run(producer, dependency.sequence);
        lane.order_after(producer, dependency.sequence);
      }
    }
    if (gathers) {
      lane.run.push_back(&ticket);
    } else {
      lane.issue(ticket.command, ticket.operation);
    }
  }
  for (Lane* const lane : touched_) {
    launch_run(*lane);
    lane->flush();
    lane->touched = false;
    report_.issued.push_back({lane->id(), lane->issued()});
  }
  touched_.clear();
  std::swap(report, report_);
}

Issuer::Lane& Issuer::lane_of(const Ticket& ticket) {
  auto found = lanes_.find(ticket.position.lane);
  if (found == lanes_.end()) {
    EventPool& pool =
        event_pools_.try_emplace(ticket.device, services_.world.driver, ticket.device).first->second;
    found = lanes_.try_emplace(ticket.position.lane, services_, ticket, pool, report_.news).first;
  }
  Lane& lane = found->second;
  if (!std::exchange(lane.touched, true)) touched_.push_back(&lane);
  return lane;
}

void Issuer::launch_run(Lane& lane, std::uint64_t through) {
  const auto stop = std::partition_point(lane.run.begin(), lane.run.end(), [&](const Ticket* ticket) {
    return ticket->position.sequence <= through;
  });
  const auto may_be_awaited = [](const Ticket* ticket) { return ticket->fence_before != FenceBefore::no; };
  std::span<const Ticket* const> rest(lane.run.begin(), stop);
  for (bool new_remainder = true; !rest.empty();) {
    if (new_remainder) lane.batcher.anticipate(rest);
    if (may_be_awaited(rest.front())) lane.fence_covering(lane.issued());
    const auto batch = rest.first(lane.batcher.launch_prefix(rest));
    new_remainder = !batch.empty();
    if (batch.empty()) {
      lane.issue(rest.front()->command, rest.front()->operation);
      rest = rest.subspan(1);
      continue;
    }
    report_.batched += batch.size();
    if (Observer* const observer = services_.world.observer) {
      for (const Ticket* const ticket : batch) observer->issued(ticket->command);
    }
    lane.note_issued(batch.size());
    if (std::any_of(batch.begin() + 1, batch.end(), may_be_awaited)) lane.fence_covering(lane.issued());
    rest = rest.subspan(batch.size());
  }
  lane.run.erase(lane.run.begin(), stop);
}

}  // namespace dagwright::native
