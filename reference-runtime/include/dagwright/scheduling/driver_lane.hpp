#pragma once

#include <cstdint>
#include <optional>
#include <tuple>
#include <vector>

#include "dagwright/scheduling/event_pool.hpp"
#include "dagwright/scheduling/lane_timeline.hpp"
#include "dagwright/scheduling/scheduler.hpp"

namespace dagwright {

/// What the thread at the driver has done or learnt that waiters should hear of.
struct LaneNews {
  struct Recorded {
    LaneId lane;
    Fence fence;

    auto fields() const { return std::tie(lane, fence); }
  };

  std::vector<Recorded> fences;
  std::vector<Position> completed;

  void clear() {
    fences.clear();
    completed.clear();
  }

  auto fields() const { return std::tie(fences, completed); }
};

/// Hands one lane's commands to the driver, and logs its failures. The lanes of a scheduler have one user at
/// a time between them, since they share events.
class DriverLane {
 public:
  /// `events` must be of the stream's device. Both it and `news` must outlive the lane.
  DriverLane(const Services& services, LaneId id, Stream stream, EventPool& events, LaneNews& news)
      : services_(services), id_(id), stream_(stream), events_(events), news_(news) {}

  LaneId id() const { return id_; }
  Stream stream() const { return stream_; }
  std::uint64_t issued() const { return timeline_.issued(); }

  std::uint64_t completed() const { return timeline_.completed(); }
  /// The lane on whose stream its latest commands went, if that was another's.
  const DriverLane* carrier() const { return carrier_; }

  /// Like `note_issued`, it may wait for the lane's earlier work, to bound what is in flight.
  void issue(CommandId command, const Operation& operation);
  /// For commands that the caller has given the stream itself.
  void note_issued(std::uint64_t count);

  /// For commands that went on the stream of another lane of the device, which was ordered after this one
  /// first. `fence` is the carrier's, after them; if there is none they are complete.
  void note_carried(std::uint64_t count, DriverLane& carrier, const std::optional<Fence>& fence);

  /// This lane's later work waits for the producer's first `sequence` commands, which must be issued. It
  /// may be this lane.
  void order_after(DriverLane& producer, std::uint64_t sequence);

  /// Records one if there is none. Nothing if the position is known to be complete, or if the driver failed.
  std::optional<Fence> fence_covering(std::uint64_t sequence);

  /// Flushes, and asks the driver.
  bool query(std::uint64_t sequence);

  void note_complete(std::uint64_t sequence);
  void flush();

  void write_state(StateWriter& writer) const {
    writer(stream_, timeline_, mark_, unflushed_, carrier_ != nullptr ? carrier_->id_ : id_);
  }

 private:
  Driver& driver() const { return services_.world.driver; }

  /// Makes its own stream wait for its latest commands.
  void follow_carrier();
  void wait_on_stream(DriverEvent event);
  void limit_work_in_flight();

  Services services_;
  LaneId id_;
  Stream stream_;
  EventPool& events_;
  LaneNews& news_;
  LaneTimeline timeline_;
  std::uint64_t mark_ = 0;  ///< The fence that the next round of back-pressure waits for.
  bool unflushed_ = false;
  const DriverLane* carrier_ = nullptr;
};

}  // namespace dagwright
