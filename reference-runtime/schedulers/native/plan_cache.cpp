#include "plan_cache.hpp"

#include <algorithm>
#include <ranges>

namespace dagwright::native {
namespace {

/// Below this a batch costs about what its commands would singly.
constexpr std::size_t smallest_useful_batch = 4;
/// Instantiating a node costs two or three launches, and batching it saves two thirds of one.
constexpr std::size_t uses_that_repay_a_plan = 3;
/// A shorter plan that is made for one run has to repay itself well within it.
constexpr std::size_t uses_that_repay_a_stopgap = 5;
constexpr std::size_t most_patterns = 32;

}  // namespace

PlanCache::~PlanCache() {
  for (const Pattern& pattern : patterns_) destroy_plans(pattern);
}

void PlanCache::destroy_plans(const Pattern& pattern) {
  for (const Plan& plan : pattern.plans) {
    if (plan.instance) driver_.destroy_plan(*plan.instance);
  }
}

std::size_t PlanCache::Pattern::commands_matched(std::span<const Ticket> run) const {
  const std::size_t most = std::min(run.size(), uses_that_repay_a_plan * plans.back().length);
  std::size_t matched = 0;
  for (std::size_t phase = 0; matched < most && recurrence.signature(run[matched]) == signatures[phase];
       ++matched)
    phase = phase + 1 == signatures.size() ? 0 : phase + 1;
  return matched;
}

PlanCache::Plan* PlanCache::choose(std::span<const Ticket> run, Owner owner) {
  Pattern* const pattern =
      platform_.reaches(run.size(), smallest_useful_batch, 2) ? pattern_at(run, owner) : nullptr;
  if (pattern == nullptr) return nullptr;
  const std::size_t matched = pattern->commands_matched(run);
  const auto fits = [&](const Plan& plan) {
    return plan.length <= matched && !plan.refused &&
           platform_.reaches(plan.length, smallest_useful_batch, 2);
  };
  const auto none = pattern->plans.rend();
  const auto wanted = std::find_if(pattern->plans.rbegin(), none, fits);
  if (wanted == none) return nullptr;
  if (wanted->instance ||
      platform_.reaches(wanted->demand + matched, uses_that_repay_a_plan * wanted->length, wanted->length))
    return &*wanted;

  auto shorter = std::find_if(wanted, none, [&](const Plan& plan) { return fits(plan) && plan.instance; });
  if (shorter == none) {
    shorter = std::find_if(wanted, none, [&](const Plan& plan) {
      return fits(plan) && uses_that_repay_a_stopgap * plan.length <= matched;
    });
  }
  wanted->demand += shorter != none ? shorter->length : pattern->recurrence.period;
  return shorter != none ? &*shorter : nullptr;
}

PlanCache::Pattern* PlanCache::pattern_at(std::span<const Ticket> run, Owner owner) {
  const std::optional<Recurrence> recurrence = find_recurrence(run, largest_batch);
  // The last period of a run has nothing to be compared with.
  if (!recurrence)
    return !patterns_.empty() && patterns_.front().owner == owner ? &patterns_.front() : nullptr;

  std::uint64_t sum = 0;
  for (const Ticket& ticket : run.first(recurrence->period)) sum += recurrence->signature(ticket);
  const auto known = std::ranges::find_if(
      patterns_, [&](const Pattern& pattern) { return pattern.sum == sum && pattern.owner == owner; });
  if (known != patterns_.end()) {
    patterns_.splice(patterns_.begin(), patterns_, known);
    return &*known;
  }
  if (!make_room()) return nullptr;
  Pattern& pattern = patterns_.emplace_front(Pattern{owner, *recurrence, {}, sum, {}});
  for (const Ticket& ticket : run.first(recurrence->period))
    pattern.signatures.push_back(recurrence->signature(ticket));
  // A fill is cheaper to issue singly than a kernel, and by itself never repays a plan.
  const bool has_kernel =
      std::any_of(run.begin(), run.begin() + static_cast<std::ptrdiff_t>(recurrence->period),
                  [](const Ticket& ticket) { return std::holds_alternative<Launch>(ticket.operation); });
  for (std::size_t length = recurrence->period; length <= largest_batch; length *= 2)
    pattern.plans.push_back({.length = length, .period = recurrence->period, .refused = !has_kernel});
  return &pattern;
}

bool PlanCache::make_room() {
  if (patterns_.size() < most_patterns) return true;
  const auto oldest_idle = std::ranges::find_if(std::views::reverse(patterns_), [&](const Pattern& pattern) {
    return std::ranges::all_of(pattern.plans, [&](const Plan& plan) {
      return plan.last_launch.sequence == 0 || is_complete_(plan.last_launch);
    });
  });
  if (oldest_idle == patterns_.rend()) return false;
  destroy_plans(*oldest_idle);
  patterns_.erase(std::next(oldest_idle).base());
  return true;
}

bool PlanCache::launch(Plan& plan, DeviceId device, Stream stream, const Batch& batch) {
  try {
    if (!plan.instance) {
      plan.instance = driver_.instantiate(device, batch);
      plan.edges.assign(batch.edges.begin(), batch.edges.end());
      plan.demand = 0;
    }
    // Shapes are only hashes.
    if (!std::ranges::equal(plan.edges, batch.edges)) return false;
    driver_.launch_batch(stream, *plan.instance, batch);
  } catch (const DeviceError&) {
    plan.refused = true;
  }
  return !plan.refused;
}

}  // namespace dagwright::native
