#include "dagwright/scheduling/backend.hpp"

namespace dagwright {

Backend::Backend(const Services& services, Habits habits)
    : services_(services),
      habits_(habits),
      issuing_(services.world.platform, services.world.driver),
      known_(services.world.platform) {}

Backend::~Backend() {
  Positions tails;
  {
    const auto issuing = issuing_.lock();
    for (const DriverLane& lane : issuing->lanes) {
      if (lane.issued() != 0) tails.add({lane.id(), lane.issued()});
    }
  }
  services_.world.platform.checkpoint("draining the lanes", tails);
  for (const Position tail : tails) wait(tail);
}

LaneRange Backend::add_lanes(DeviceId device, Priority priority, std::size_t count) {
  const auto issuing = issuing_.lock();
  const std::span<const Stream> streams = issuing->streams.create(device, priority, count);
  EventPool& events = issuing->events.try_emplace(device, services_.world.driver, device).first->second;
  const LaneRange range{static_cast<std::uint32_t>(issuing->lanes.size()), static_cast<std::uint32_t>(count)};
  const auto known = known_.lock();
  for (std::size_t index = 0; index < count; ++index) {
    issuing->lanes.emplace_back(services_, range[index], streams[index], events, issuing->news);
    known->push_back({streams[index], {}});
  }
  return range;
}

Issued Backend::issue(const Dispatch& dispatch) {
  const Recap recap(services_.world.platform);
  auto issuing = issuing_.lock();
  DriverLane& lane = issuing->lanes[index_of(dispatch.lane)];
  for (const Position wait : dispatch.waits) {
    if (wait.lane != dispatch.lane) lane.order_after(issuing->lanes[index_of(wait.lane)], wait.sequence);
  }
  lane.issue(dispatch.command, dispatch.operation);
  if (habits_.records_events) lane.fence_covering(lane.issued());
  if (habits_.flushes) lane.flush();

  auto known = known_.lock();
  LaneTimeline& timeline = (*known)[index_of(dispatch.lane)].timeline;
  timeline.set_issued(lane.issued());
  for (const auto& [fenced, fence] : issuing->news.fences) (*known)[index_of(fenced)].timeline.add(fence);
  for (const Position position : issuing->news.completed) timeline.complete(position.sequence);
  issuing->news.clear();
  lane.note_complete(timeline.completed());
  const Issued issued{{dispatch.lane, lane.issued()}, timeline.completed()};
  known.unlock();
  issuing.unlock();
  recap.keep_only("issued", issued);
  return issued;
}

void Backend::flush(LaneRange lanes) {
  if (!services_.world.driver.traits().needs_flush) return;
  const auto issuing = issuing_.lock();
  for (std::size_t index = 0; index < lanes.count; ++index) issuing->lanes[index_of(lanes[index])].flush();
}

template <class Ask>
Position Backend::learn(Position position, const Ask& ask) {
  const Recap recap(services_.world.platform);
  Position reached{position.lane};
  std::optional<Cover> cover;
  {
    const auto known = known_.lock();
    const auto& [stream, timeline] = (*known)[index_of(position.lane)];
    reached.sequence = timeline.completed();
    if (reached.sequence < position.sequence) cover = Cover::of(position, timeline, stream);
  }
  recap.keep_only("asking the device", reached, cover);
  if (cover && ask(*cover)) {
    reached = cover->reaches;
    recap.keep_only("was told", reached);
    (*known_.lock())[index_of(position.lane)].timeline.complete(reached.sequence);
  }
  recap.keep_only("asked the device", reached);
  return reached;
}

Position Backend::wait(Position position) {
  return learn(position, [&](const Cover& cover) {
    cover.wait(services_);
    return true;
  });
}

Position Backend::query(Position position) {
  return learn(position, [&](const Cover& cover) { return cover.query(services_); });
}

}  // namespace dagwright
