#pragma once

#include <cstddef>
#include <string>

#include "plan.hpp"

namespace dagwright::scenarios::importing {

struct WrittenScenario {
  std::string text;
  std::size_t steps = 0;
};

/// Throws `InputError` if the text would be beyond the format's limits.
WrittenScenario write_scenario(const Timeline& timeline, const Costs& costs, const Plan& plan,
                               const std::string& description);

}  // namespace dagwright::scenarios::importing
