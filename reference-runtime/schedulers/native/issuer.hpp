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
  Issuer(const Services& services, bool batching);

  /// Issues and flushes the whole pile, and fills in `report`, which must be empty.
  void issue(std::span<const Ticket> pile, IssueReport& report);

  auto fields() const { return std::tie(lanes_, event_pools_); }

 private:
  struct Lane {
    Lane(const World& world, const Ticket& first, EventPool& pool)
        : id(first.position.lane),
          stream(first.stream),
          events(pool),
          batcher(world.platform, world.driver) {}

    LaneId id;
    Stream stream;
    EventPool& events;
    Batcher batcher;
    LaneTimeline timeline;
    std::uint64_t mark = 0;  ///< The fence that the next round of back-pressure waits for.
    // These three are clear between turns.
    std::vector<const Ticket*> run;
    bool touched = false;
    bool unflushed = false;

    auto fields() const { return std::tie(stream, batcher, timeline, mark); }
  };

  Lane& lane_of(const Ticket& ticket);
  void order_after(Lane& lane, Position dependency);
  void launch_run(Lane& lane, std::uint64_t through = UINT64_MAX);
  void issue_single(Lane& lane, const Ticket& ticket);
  void note_issued(Lane& lane, std::span<const Ticket* const> tickets);
  void limit_work_in_flight(Lane& lane);
  /// Nothing if the position is known to be complete, or if the driver failed.
  std::optional<Fence> fence_covering(Lane& lane, std::uint64_t sequence);
  void note_complete(Lane& lane, std::uint64_t sequence);
  void flush(Lane& lane);

  const World& world_;
  Driver& driver_;
  ErrorLog& errors_;
  bool batching_;
  std::map<DeviceId, EventPool> event_pools_;
  std::map<LaneId, Lane> lanes_;
  std::vector<Lane*> touched_;
  IssueReport report_;  ///< Empty between turns.
};

}  // namespace dagwright::native
