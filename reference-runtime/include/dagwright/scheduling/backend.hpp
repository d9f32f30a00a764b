#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <tuple>
#include <vector>

#include "dagwright/scheduling/cover.hpp"
#include "dagwright/scheduling/driver_lane.hpp"
#include "dagwright/scheduling/positions.hpp"
#include "dagwright/scheduling/stream_set.hpp"
#include "dagwright/seams/guarded.hpp"

namespace dagwright {

/// Consecutive lanes.
struct LaneRange {
  std::uint32_t first = 0;
  std::uint32_t count = 0;

  LaneId operator[](std::size_t index) const { return LaneId{first + static_cast<std::uint32_t>(index)}; }
  auto fields() const { return std::tie(first, count); }
};

/// A device command that is ready for the driver.
struct Dispatch {
  CommandId command{};
  LaneId lane{};
  Operation operation;
  Positions waits;  ///< Issued, and in the lane's context.

  auto fields() const { return std::tie(command, lane, operation, waits); }
};

struct Issued {
  Position position;
  std::uint64_t lane_completed = 0;  ///< What is known of that lane.

  auto fields() const { return std::tie(position, lane_completed); }
};

/// Lanes for a scheduler that hands the driver one command at a time. Any thread may call it. What the driver
/// has said is remembered for the whole lane, so it is not asked about a command once a later one is
/// complete.
class Backend {
 public:
  struct Habits {
    bool records_events = true;  ///< After each command. Otherwise only when another lane needs one.
    bool flushes = true;         ///< After each command. Otherwise only for another lane, a wait or `flush`.
  };

  Backend(const Services& services, Habits habits);
  Backend(const Backend&) = delete;
  Backend& operator=(const Backend&) = delete;
  /// Waits for every lane.
  ~Backend();

  LaneRange add_lanes(DeviceId device, Priority priority, std::size_t count);
  Issued issue(const Dispatch& dispatch);
  void flush(LaneRange lanes);

  // These two return how far the lane is now known to be complete.
  Position wait(Position position);
  Position query(Position position);

 private:
  struct Issuing {
    explicit Issuing(Driver& driver) : streams(driver) {}

    StreamSet streams;
    std::map<DeviceId, EventPool> events;
    LaneNews news;
    std::deque<DriverLane> lanes;

    auto fields() const { return std::tie(events, lanes); }
  };

  struct KnownLane {
    Stream stream;
    LaneTimeline timeline;

    auto fields() const { return std::tie(stream, timeline); }
  };

  template <class Ask>
  Position learn(Position position, const Ask& ask);

  Services services_;
  Habits habits_;
  /// Held across driver calls that may block, so waiters use only `known_`.
  Guarded<Issuing> issuing_;
  Guarded<std::vector<KnownLane>> known_;
};

}  // namespace dagwright
