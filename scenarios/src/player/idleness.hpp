#pragma once

#include "dagwright/scenarios/scenario.hpp"

namespace dagwright::scenarios {

/// Throws `InputError` if no thread comes to a command, a host accessor, or a step at which threads could
/// hang by themselves. A step that only a million others lead to counts as reached.
void require_submission(const Scenario& scenario);

}  // namespace dagwright::scenarios
