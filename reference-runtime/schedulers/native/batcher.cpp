#include "batcher.hpp"

#include <algorithm>
#include <bit>

namespace dagwright::native {
namespace {

/// Below this a batch costs about what its kernels would singly.
constexpr std::size_t smallest_useful_batch = 4;
/// Instantiating a node costs two or three launches, and batching it saves two thirds of one.
constexpr std::size_t uses_that_repay_a_plan = 3;

std::size_t size_class(std::size_t kernels) {
  return static_cast<std::size_t>(std::bit_width(std::min(kernels, Batcher::largest_batch))) - 1;
}

}  // namespace

Batcher::~Batcher() {
  for (const Size& size : sizes_) {
    if (size.plan) driver_.destroy_plan(*size.plan);
  }
}

void Batcher::anticipate(std::span<const Ticket* const> run) {
  if (run.size() < 2) return;
  const std::size_t length = std::size_t{1} << size_class(run.size());
  Size& size = sizes_[size_class(run.size())];
  if (size.plan || size.refused || !platform_.reaches(length, smallest_useful_batch, 2)) return;
  size.demand += run.size();
  if (!platform_.reaches(size.demand, uses_that_repay_a_plan * length, length)) return;
  size.demand = 0;
  try {
    size.plan = driver_.instantiate(run.front()->device, chain_of(run.first(length)));
  } catch (const DeviceError&) {
    size.refused = true;
  }
}

std::size_t Batcher::launch_prefix(std::span<const Ticket* const> run) {
  for (std::size_t logarithm = size_class(run.size()); logarithm > 0; --logarithm) {
    Size& size = sizes_[logarithm];
    if (!size.plan || size.refused) continue;
    const std::size_t length = std::size_t{1} << logarithm;
    try {
      driver_.launch_batch(run.front()->stream, *size.plan, chain_of(run.first(length)));
      return length;
    } catch (const DeviceError&) {
      size.refused = true;
      return 0;
    }
  }
  return 0;
}

Batch Batcher::chain_of(std::span<const Ticket* const> tickets) {
  nodes_.clear();
  for (const Ticket* const ticket : tickets)
    nodes_.push_back({ticket->command, &std::get<Launch>(ticket->operation)});
  for (auto from = static_cast<std::uint32_t>(edges_.size()); from + 1 < tickets.size(); ++from) {
    edges_.push_back({from, from + 1});
  }
  return {nodes_, std::span(edges_).first(tickets.size() - 1)};
}

void Batcher::write_state(StateWriter& writer) const {
  for (const Size& size : sizes_) writer(size.plan, size.demand, size.refused);
}

}  // namespace dagwright::native
