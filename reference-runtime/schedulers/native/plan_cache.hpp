#pragma once

#include <cstddef>
#include <functional>
#include <list>
#include <optional>
#include <span>
#include <vector>

#include "dagwright/seams/driver.hpp"
#include "dagwright/seams/platform.hpp"
#include "recurrence.hpp"

namespace dagwright::native {

/// Keeps plans for the patterns of commands that recur, each for a power of two of its periods, and decides
/// where to cut a run so that one fits.
class PlanCache {
 public:
  struct Plan {
    std::size_t length = 0;
    std::size_t period = 0;
    std::optional<BatchPlan> instance;
    std::vector<Batch::Edge> edges;
    std::size_t demand = 0;  ///< Commands that it could have carried.
    bool refused = false;
    Position last_launch;

    auto fields() const { return std::tie(length, period, instance, edges, demand, refused, last_launch); }
  };

  /// Launches of one plan serialise, so a batch within a lane has that lane's plans, and any other the
  /// device's.
  struct Owner {
    DeviceId device{};
    std::optional<LaneId> lane;

    bool operator==(const Owner&) const = default;
    auto fields() const { return std::tie(device, lane); }
  };

  static constexpr std::size_t largest_batch = 96;

  /// `is_complete` says whether a position is known to be.
  PlanCache(Platform& platform, Driver& driver, std::function<bool(Position)> is_complete)
      : platform_(platform), driver_(driver), is_complete_(std::move(is_complete)) {}
  PlanCache(const PlanCache&) = delete;
  PlanCache& operator=(const PlanCache&) = delete;
  ~PlanCache();

  /// The longest plan for a prefix of `run` that exists or has come to be worth making. With none, the first
  /// command is to be launched singly. It is valid until the next call.
  Plan* choose(std::span<const Ticket> run, Owner owner);

  /// Returns false if the driver refused, in which case single launches will blame the right command.
  bool launch(Plan& plan, DeviceId device, Stream stream, const Batch& batch);

  auto fields() const { return std::tie(patterns_); }

 private:
  struct Pattern {
    Owner owner;
    Recurrence recurrence;
    std::vector<std::uint64_t> signatures;  ///< Of one period, from where its batches begin.
    std::uint64_t sum = 0;                  ///< Of those, which is the same wherever the period begins.
    std::vector<Plan> plans;                ///< Shortest first.

    std::size_t commands_matched(std::span<const Ticket> run) const;
    auto fields() const { return std::tie(owner, recurrence, signatures, plans); }
  };

  Pattern* pattern_at(std::span<const Ticket> run, Owner owner);
  bool make_room();
  void destroy_plans(const Pattern& pattern);

  Platform& platform_;
  Driver& driver_;
  std::function<bool(Position)> is_complete_;
  std::list<Pattern> patterns_;  ///< The one used last comes first.
};

}  // namespace dagwright::native
