#pragma once

#include <string>

#include "../write/step_writer.hpp"
#include "plan.hpp"

namespace dagwright::scenarios::importing {

/// Throws `InputError` if the text would be beyond the format's limits.
writing::WrittenScenario write_scenario(const Timeline& timeline, const Costs& costs, const Plan& plan,
                                        const std::string& description);

}  // namespace dagwright::scenarios::importing
