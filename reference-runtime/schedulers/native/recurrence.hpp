#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "ticket.hpp"

namespace dagwright::native {

/// Commands recur when their shapes do and, if `by_function`, their kernels too.
struct Recurrence {
  std::size_t period = 0;
  bool by_function = false;

  std::uint64_t signature(const Ticket& ticket) const;

  auto fields() const { return std::tie(period, by_function); }
};

/// The shortest period, of at most `longest`, with which the start of `run` repeats. It is made longer if the
/// kernels then repeat too, since a node is several times cheaper to rewrite when its kernel stays.
std::optional<Recurrence> find_recurrence(std::span<const Ticket> run, std::size_t longest);

}  // namespace dagwright::native
