#pragma once

#include <optional>

#include "dagwright/rules/program_check.hpp"
#include "dagwright/scenarios/scenario.hpp"

namespace dagwright::scenarios {

/// The scenario as the program checks take it, which refers to it. Returns nothing if that would be more than
/// 10 million steps, or take past the deadline. Throws `InputError` for what playing would.
std::optional<rules::Program> unroll(const Scenario& scenario, const rules::Limits& limits = {});

}  // namespace dagwright::scenarios
