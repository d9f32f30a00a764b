#pragma once

#include <cstdint>
#include <span>
#include <tuple>
#include <vector>

#include "dagwright/seams/platform.hpp"
#include "ticket.hpp"

namespace dagwright::native {

/// Readies a pile for batching: gives each ticket its `family` and its `shape`, and puts each family
/// together.
///
/// A family is the lane groups that wait for one another within the pile. A batch ties all its lanes
/// together, so it holds only one family, and unrelated queues stay unrelated.
class Arranger {
 public:
  void arrange(std::span<Ticket> pile, const Platform& platform);

  auto fields() const { return std::tie(lanes_, clock_); }

 private:
  struct Lane {
    std::uint64_t tail = 0;       ///< The sequence of its last ticket.
    std::uint64_t last_used = 0;  ///< By a clock that counts tickets.
    LaneGroupId group{};

    auto fields() const { return std::tie(tail, last_used, group); }
  };

  /// Returns whether there are several.
  bool find_families(std::span<Ticket> pile);
  std::uint32_t family_of(LaneGroupId group);
  void give_shapes(std::span<Ticket> tickets, std::uint64_t clock);

  std::vector<Lane> lanes_;
  std::uint64_t clock_ = 0;
  std::vector<std::uint32_t> elders_;  ///< Scratch: for each group an earlier one of its family, or itself.
};

}  // namespace dagwright::native
