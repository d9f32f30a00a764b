#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <tuple>
#include <vector>

#include "arranger.hpp"
#include "dagwright/scheduling/driver_lane.hpp"
#include "plan_cache.hpp"
#include "ticket.hpp"
#include "wide_gate.hpp"

namespace dagwright::native {

/// Turns a pile of tickets into driver calls. It has one user at a time, who holds no graph lock.
///
/// Consecutive kernels and fills of one family and device may go out as a batch, whose edges are the order of
/// their lanes and their waits. The stream of one of its lanes carries it, and the others follow that stream
/// afterwards.
class Issuer {
 public:
  Issuer(const Services& services, bool batching);

  /// Issues and flushes the whole pile, and fills in `report`, which must be empty.
  void issue(std::span<Ticket> pile, IssueReport& report);

  auto fields() const { return std::tie(lanes_, devices_, arranger_, plans_, rhythm_); }

 private:
  struct Lane : DriverLane {
    using DriverLane::DriverLane;

    // These two are clear between turns.
    std::vector<std::uint32_t> nodes;  ///< Its commands in the batch that is being put together.
    bool touched = false;
  };

  struct Device {
    Device(Driver& driver, DeviceId id) : events(driver, id) {}

    EventPool events;
    WideGate gate;

    auto fields() const { return std::tie(events, gate); }
  };

  Lane& lane_of(const Ticket& ticket);
  void issue_single(const Ticket& ticket);

  /// Returns how many of the run's first commands it launched, which may be none.
  std::size_t issue_batch(std::span<const Ticket> run);
  Batch draw_batch(std::span<const Ticket> tickets);
  bool gate_admits(WideGate& gate);
  Lane& choose_carrier();
  void order_before(Lane& carrier, std::span<const Ticket> tickets);
  void note_launched(Lane& carrier, std::span<const Ticket> tickets);

  Services services_;
  bool batching_;
  std::map<DeviceId, Device> devices_;
  std::map<LaneId, Lane> lanes_;
  Arranger arranger_;
  PlanCache plans_;
  Rhythm rhythm_;
  // The rest is scratch.
  std::vector<Lane*> lanes_by_id_;
  std::vector<Lane*> touched_;
  std::vector<Lane*> batched_lanes_;
  std::vector<Batch::Node> nodes_;
  std::vector<Batch::Edge> edges_;
  IssueReport report_;
};

}  // namespace dagwright::native
