#include "idleness.hpp"

#include <algorithm>
#include <chrono>

#include "dagwright/scenarios/unroll.hpp"
#include "step_walk.hpp"

namespace dagwright::scenarios {
namespace {

constexpr std::uint32_t most_steps_walked = 1'000'000;

bool counts(const Step& step) {
  return step.kind <= StepKind::acquire || step.kind == StepKind::lock || step.kind == StepKind::await ||
         step.kind == StepKind::receive;
}

bool is_zero(const std::optional<Expression>& value) {
  return value && value->is_constant() && value->evaluate() == 0;
}

bool may_count(const std::vector<Step>& steps) {
  return std::ranges::any_of(steps, [](const Step& step) {
    return !is_zero(step.when) && (counts(step) || (!is_zero(step.amount) && may_count(step.body)));
  });
}

bool submits(const Scenario& scenario) {
  struct Reached {};
  std::uint32_t walked = 0;
  const auto meet = [&] {
    if (++walked > most_steps_walked) throw Reached();
  };
  const auto take = [](const Step& step) {
    if (counts(step)) throw Reached();
  };
  try {
    for (const ThreadScript& thread : scenario.threads) {
      std::vector<std::int64_t> indexes;
      if (may_count(thread.steps)) walk_steps(thread.steps, indexes, meet, take);
    }
  } catch (const Reached&) {
    return true;
  }
  return false;
}

}  // namespace

void require_submission(const Scenario& scenario) {
  if (submits(scenario)) return;
  // A fault in one of its steps says more.
  unroll(scenario, {.deadline = std::chrono::steady_clock::now() + std::chrono::milliseconds(100)});
  const auto first = std::ranges::find_if(scenario.threads,
                                          [](const ThreadScript& thread) { return !thread.steps.empty(); });
  fail(
      first->steps.front().place,
      "the scenario submits nothing: no thread comes to a kernel, host_task, copy, fill, barrier or acquire");
}

}  // namespace dagwright::scenarios
