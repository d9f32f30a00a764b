#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "dagwright/seams/driver.hpp"
#include "dagwright/seams/platform.hpp"
#include "ticket.hpp"

namespace dagwright::native {

/// Launches consecutive kernels of one lane as a chain, through plans that it keeps and rewrites. A lane has
/// its own plans because launches of one plan serialise, and at most one for each power of two.
class Batcher {
 public:
  static constexpr std::size_t largest_batch = 64;

  Batcher(Platform& platform, Driver& driver) : platform_(platform), driver_(driver) {}
  Batcher(const Batcher&) = delete;
  Batcher& operator=(const Batcher&) = delete;
  ~Batcher();

  /// Notes that `run` is about to be launched, and makes a plan once its size has come up often enough to
  /// repay the cost.
  void anticipate(std::span<const Ticket* const> run);

  /// Launches a prefix of `run` with the largest plan that fits. Returns its length: 0 if there is no such
  /// plan, or if the driver refused, in which case single launches will blame the right command.
  std::size_t launch_prefix(std::span<const Ticket* const> run);

  void write_state(StateWriter& writer) const;

 private:
  struct Size {
    std::optional<BatchPlan> plan;
    std::size_t demand = 0;  ///< Kernels that such a plan could have carried.
    bool refused = false;
  };

  Batch chain_of(std::span<const Ticket* const> tickets);

  Platform& platform_;
  Driver& driver_;
  std::array<Size, 7> sizes_;  ///< By the logarithm of the size.
  std::vector<Batch::Node> nodes_;
  std::vector<Batch::Edge> edges_;
};

}  // namespace dagwright::native
