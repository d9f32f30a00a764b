#pragma once

#include "dagwright/scenarios/scenario.hpp"

namespace dagwright::scenarios {

/// Notes how the steps may use each allocation and kernel. Throws `InputError` if a step names memory that it
/// cannot reach.
void survey_usage(Scenario& scenario);

}  // namespace dagwright::scenarios
