#include "dagwright/scheduling/driver_lane.hpp"

#include <algorithm>
#include <utility>

#include "dagwright/scheduling/cover.hpp"
#include "dagwright/seams/observer.hpp"
#include "dagwright/seams/stopwatch.hpp"

namespace dagwright {
namespace {

/// A lane has between one and two times this many commands in flight before its issuer pauses. It bounds
/// memory on drivers whose queues have no depth of their own.
constexpr std::uint64_t commands_between_marks = 1024;

}  // namespace

void DriverLane::issue(CommandId command, const Operation& operation) {
  follow_carrier();
  Stopwatch* const* const slot = stopwatch_in(operation);
  Stopwatch* const first = slot != nullptr ? *slot : nullptr;
  services_.errors.attempt([&] {
    for (Stopwatch* watch = first; watch != nullptr; watch = watch->next) watch->start(stream_);
    if (const auto* const launch = std::get_if<Launch>(&operation)) {
      driver().launch(stream_, command, *launch);
    } else if (const auto* const copy = std::get_if<Copy>(&operation)) {
      driver().copy(stream_, command, *copy);
    } else if (const auto* const fill = std::get_if<Fill>(&operation)) {
      driver().fill(stream_, command, *fill);
    }
    // A stopwatch may be destroyed as soon as it has stopped.
    for (Stopwatch* watch = first; watch != nullptr;) std::exchange(watch, watch->next)->stop(stream_);
  });
  if (services_.world.observer != nullptr) services_.world.observer->issued(command);
  note_issued(1);
}

void DriverLane::note_issued(std::uint64_t count) {
  timeline_.set_issued(issued() + count);
  unflushed_ = driver().traits().needs_flush;
  limit_work_in_flight();
}

void DriverLane::note_carried(std::uint64_t count, DriverLane& carrier, const std::optional<Fence>& fence) {
  timeline_.set_issued(issued() + count);
  carrier_ = fence ? &carrier : nullptr;
  if (!fence) {
    note_complete(issued());
    return news_.completed.push_back({id_, issued()});
  }
  // Whoever comes to wait for this lane will flush only this lane.
  carrier.flush();
  events_.share(fence->event);
  timeline_.add({issued(), fence->event});
  news_.fences.push_back({id_, {issued(), fence->event}});
  limit_work_in_flight();
}

void DriverLane::limit_work_in_flight() {
  Platform& platform = services_.world.platform;
  if (!platform.reaches(issued() - std::max(mark_, timeline_.completed()), commands_between_marks, 2)) return;
  const std::uint64_t previous_mark = std::exchange(mark_, issued());
  fence_covering(mark_);
  if (const std::optional<Fence> fence = fence_covering(previous_mark)) {
    Meter(platform).charge(Work::pause);
    services_.errors.attempt([&] { driver().wait(fence->event); });
    note_complete(fence->sequence);
    news_.completed.push_back({id_, fence->sequence});
  }
}

void DriverLane::order_after(DriverLane& producer, std::uint64_t sequence) {
  follow_carrier();
  if (&producer == this || producer.carrier_ == this) return;
  const std::optional<Fence> fence = producer.fence_covering(sequence);
  if (!fence) return;
  // The producer must reach the device first: it may share a hardware queue with the consumer.
  producer.flush();
  wait_on_stream(fence->event);
}

void DriverLane::follow_carrier() {
  if (std::exchange(carrier_, nullptr) == nullptr) return;
  if (const std::optional<Fence> fence = timeline_.cover(issued())) wait_on_stream(fence->event);
}

void DriverLane::wait_on_stream(DriverEvent event) {
  services_.errors.attempt([&] { driver().stream_wait(stream_, event); });
  unflushed_ = driver().traits().needs_flush;
}

bool DriverLane::query(std::uint64_t sequence) {
  if (sequence <= completed()) return true;
  flush();
  const Cover cover = Cover::of({id_, sequence}, timeline_, stream_);
  if (!cover.query(services_)) return false;
  note_complete(cover.reaches.sequence);
  news_.completed.push_back(cover.reaches);
  return true;
}

std::optional<Fence> DriverLane::fence_covering(std::uint64_t sequence) {
  if (sequence <= timeline_.completed()) return std::nullopt;
  std::optional<Fence> fence = timeline_.cover(sequence);
  if (fence) return fence;
  services_.errors.attempt([&] {
    const DriverEvent event = events_.take();
    driver().record(stream_, event);
    fence = Fence{issued(), event};
    timeline_.add(*fence);
    unflushed_ = driver().traits().needs_flush;
    news_.fences.push_back({id_, *fence});
  });
  // With no fence to order against, draining the lane still keeps its consumers behind it.
  if (!fence) services_.errors.attempt([&] { driver().wait(stream_); });
  return fence;
}

void DriverLane::note_complete(std::uint64_t sequence) {
  timeline_.complete(sequence, [&](DriverEvent event) { events_.give_back(event); });
}

void DriverLane::flush() {
  if (std::exchange(unflushed_, false)) services_.errors.attempt([&] { driver().flush(stream_); });
}

}  // namespace dagwright
