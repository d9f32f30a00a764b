#include "recurrence.hpp"

#include <algorithm>

namespace dagwright::native {
namespace {

/// In a shorter run, kernels repeat by chance too often.
constexpr std::size_t shortest_run_for_functions = 32;

/// It looks past a whole longest period, or a long stretch of one loop's body would pass for a loop.
bool repeats(std::span<const Ticket> run, Recurrence recurrence, std::size_t longest) {
  const std::size_t compared = std::min(run.size() - recurrence.period, longest);
  for (std::size_t index = 0; index < compared; ++index) {
    if (recurrence.signature(run[index]) != recurrence.signature(run[index + recurrence.period]))
      return false;
  }
  return true;
}

std::optional<Recurrence> shortest_multiple(std::span<const Ticket> run, Recurrence unit,
                                            std::size_t longest) {
  for (Recurrence tried = unit; tried.period <= std::min(longest, run.size() / 2);
       tried.period += unit.period) {
    if (repeats(run, tried, longest)) return tried;
  }
  return std::nullopt;
}

}  // namespace

std::uint64_t Recurrence::signature(const Ticket& ticket) const {
  const auto* const launch = by_function ? std::get_if<Launch>(&ticket.operation) : nullptr;
  return launch != nullptr ? fold(ticket.shape, index_of(launch->function)) : ticket.shape;
}

std::optional<Recurrence> find_recurrence(std::span<const Ticket> run, std::size_t longest) {
  const std::optional<Recurrence> of_shapes = shortest_multiple(run, {1, false}, longest);
  if (!of_shapes || run.size() < shortest_run_for_functions) return of_shapes;
  const std::optional<Recurrence> of_functions = shortest_multiple(run, {of_shapes->period, true}, longest);
  return of_functions && of_functions->period != of_shapes->period ? of_functions : of_shapes;
}

}  // namespace dagwright::native
