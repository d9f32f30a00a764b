#pragma once

#include <cstdint>
#include <vector>

#include "dagwright/scenarios/scenario.hpp"
#include "step_values.hpp"

namespace dagwright::scenarios {

/// Goes through steps as a thread does, round by round, with the loops' indexes in `indexes`. It calls
/// `meet()` at every step, and `take(step)` unless the step's `when` is 0. A loop is taken before its rounds.
template <class Meet, class Take>
void walk_steps(const std::vector<Step>& steps, std::vector<std::int64_t>& indexes, const Meet& meet,
                const Take& take) {
  for (const Step& step : steps) {
    meet();
    if (step.when && step.when->evaluate(indexes) == 0) continue;
    take(step);
    if (step.kind != StepKind::repeat) continue;
    const std::int64_t rounds = rounds_of(step, indexes);
    for (indexes.push_back(0); indexes.back() < rounds; ++indexes.back())
      walk_steps(step.body, indexes, meet, take);
    indexes.pop_back();
  }
}

}  // namespace dagwright::scenarios
