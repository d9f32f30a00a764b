#include "arranger.hpp"

#include <algorithm>
#include <numeric>

namespace dagwright::native {

void Arranger::arrange(std::span<Ticket> pile, const Platform& platform) {
  // A shorter pile is too often a piece of one family's period.
  constexpr std::size_t worth_sorting = 16;
  if (!find_families(pile) || !platform.reaches(pile.size(), worth_sorting, 3))
    return give_shapes(pile, clock_);

  const auto by_family = [](const Ticket& one, const Ticket& other) { return one.family < other.family; };
  std::ranges::stable_sort(pile, by_family);
  while (!pile.empty()) {
    const std::span family(pile.begin(), std::ranges::upper_bound(pile, pile.front(), by_family));
    // It goes on from its own last ticket, so that the other families leave no gap in its pattern.
    std::uint64_t clock = 0;
    for (const Ticket& ticket : family)
      clock = std::max(clock, lanes_[index_of(ticket.position.lane)].last_used);
    give_shapes(family, clock);
    pile = pile.subspan(family.size());
  }
}

bool Arranger::find_families(std::span<Ticket> pile) {
  bool one_group = true;
  std::size_t groups = 0;
  for (Ticket& ticket : pile) {
    const std::size_t lane = index_of(ticket.position.lane);
    if (lane >= lanes_.size()) lanes_.resize(lane + 1);
    lanes_[lane].group = ticket.group;
    one_group &= ticket.group == pile.front().group;
    groups = std::max(groups, index_of(ticket.group) + 1);
  }
  if (one_group) return false;

  elders_.resize(groups);
  std::ranges::iota(elders_, 0);
  for (const Ticket& ticket : pile) {
    for (const Position wait : ticket.waits) {
      const Lane& producer = lanes_[index_of(wait.lane)];
      if (wait.sequence <= producer.tail) continue;
      const std::uint32_t one = family_of(ticket.group);
      const std::uint32_t other = family_of(producer.group);
      elders_[std::max(one, other)] = std::min(one, other);
    }
  }
  bool several = false;
  for (Ticket& ticket : pile) {
    ticket.family = family_of(ticket.group);
    several |= ticket.family != pile.front().family;
  }
  return several;
}

std::uint32_t Arranger::family_of(LaneGroupId group) {
  auto member = static_cast<std::uint32_t>(group);
  while (elders_[member] != member) member = elders_[member] = elders_[elders_[member]];
  return member;
}

void Arranger::give_shapes(std::span<Ticket> tickets, std::uint64_t clock) {
  // No batch reaches so far back.
  constexpr std::uint64_t far = 128;
  const auto distance = [&](const Lane& to) {
    return to.tail == 0 ? far : std::min(clock - to.last_used, far);
  };
  for (Ticket& ticket : tickets) {
    Lane& own = lanes_[index_of(ticket.position.lane)];
    ticket.shape = fold(0, distance(own));
    if (const auto* const fill = std::get_if<Fill>(&ticket.operation))
      ticket.shape = fold(fold(ticket.shape, fill->bytes), fill->pattern_bytes);
    for (const Position wait : ticket.waits) {
      const Lane& producer = lanes_[index_of(wait.lane)];
      const std::uint64_t behind_tail = producer.tail - wait.sequence;
      if (distance(producer) + behind_tail < far)
        ticket.shape += fold(fold(1, distance(producer)), behind_tail);
    }
    own.tail = ticket.position.sequence;
    own.last_used = ++clock;
  }
  clock_ = std::max(clock_, clock);
}

}  // namespace dagwright::native
