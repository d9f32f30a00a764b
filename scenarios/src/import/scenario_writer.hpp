#pragma once

#include <string>

#include "plan.hpp"
#include "step_writer.hpp"

namespace dagwright::scenarios::importing {

/// Throws `InputError` if the text would be beyond the format's limits.
WrittenScenario write_scenario(const Timeline& timeline, const Costs& costs, const Plan& plan,
                               const std::string& description);

}  // namespace dagwright::scenarios::importing
