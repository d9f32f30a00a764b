#pragma once

#include <optional>
#include <tuple>

#include "dagwright/scheduling/lane_timeline.hpp"
#include "dagwright/scheduling/scheduler.hpp"

namespace dagwright {

/// What to ask the driver in order to learn that an issued position is complete.
struct Cover {
  Position reaches;                  ///< What a yes will prove.
  std::optional<DriverEvent> event;  ///< If none was recorded, ask about the stream.
  Stream stream{};

  static Cover of(Position issued, const LaneTimeline& timeline, Stream stream) {
    const std::optional<Fence> fence = timeline.cover(issued.sequence);
    return fence ? Cover{{issued.lane, fence->sequence}, fence->event, stream}
                 : Cover{{issued.lane, timeline.issued()}, std::nullopt, stream};
  }

  // If the driver fails, the position counts as complete.
  void wait(const Services& services) const {
    Driver& driver = services.world.driver;
    services.errors.attempt([&] { event ? driver.wait(*event) : driver.wait(stream); });
  }
  bool query(const Services& services) const {
    Driver& driver = services.world.driver;
    bool complete = true;
    services.errors.attempt([&] { complete = event ? driver.query(*event) : driver.query(stream); });
    return complete;
  }

  auto fields() const { return std::tie(reaches, event, stream); }
};

}  // namespace dagwright
