#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <span>
#include <tuple>
#include <vector>

#include "batcher.hpp"
#include "dagwright/scheduling/event_pool.hpp"
#include "dagwright/scheduling/scheduler.hpp"
#include "ticket.hpp"

namespace dagwright::native {

/// Turns a pile of tickets into driver calls. It has one user at a time, who holds no graph lock.
///
/// Kernels that follow one another on a lane, with nothing between them, gather in that lane's run until the
/// pile ends or something must come after them. A run may go out as batches, which changes no order.
class Issuer {
 public:
  Issuer(const Services& services, bool batching) : services_(services), batching_(batching) {}

  /// Issues and flushes the whole pile, and fills in `report`, which must be empty.
  void issue(std::span<const Ticket> pile, IssueReport& report);

  auto fields() const { return std::tie(lanes_, event_pools_); }

 private:
  struct Lane : DriverLane {
    Lane(const Services& services, const Ticket& first, EventPool& events, LaneNews& news)
        : DriverLane(services, first.position.lane, first.stream, events, news),
          batcher(services.world.platform, services.world.driver) {}

    Batcher batcher;
    // These two are clear between turns.
    std::vector<const Ticket*> run;
    bool touched = false;

    auto fields() const { return std::tuple_cat(DriverLane::fields(), std::tie(batcher)); }
  };

  Lane& lane_of(const Ticket& ticket);
  void launch_run(Lane& lane, std::uint64_t through = UINT64_MAX);

  Services services_;
  bool batching_;
  std::map<DeviceId, EventPool> event_pools_;
  std::map<LaneId, Lane> lanes_;
  std::vector<Lane*> touched_;
  IssueReport report_;  ///< Empty between turns.
};

}  // namespace dagwright::native
