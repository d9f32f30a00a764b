#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "../write/folding.hpp"
#include "costs.hpp"
#include "host_waits.hpp"
#include "timeline.hpp"

namespace dagwright::scenarios::importing {

struct PlannedStep {
  enum class Kind : std::uint8_t { submit, first_launch, wait_for_stream, wait, poll, query, send, receive };

  Kind kind{};
  CommandIndex command = 0;
  writing::Amounts amounts;
  std::uint32_t other_thread = 0;  ///< Of a send or receive.
};

/// Each submitting thread's steps.
using Plan = std::vector<std::vector<PlannedStep>>;

/// Follows the replay under these costs as it lays the steps out. Host time that the costs do not account for
/// becomes work, and device time a stall, so that neither drifts from the trace.
Plan plan_steps(const Timeline& timeline, std::span<const HostWait> waits, const Costs& costs);

}  // namespace dagwright::scenarios::importing
