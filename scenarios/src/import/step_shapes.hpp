#pragma once

#include <cstdint>

#include "../write/step_writer.hpp"
#include "declared_names.hpp"
#include "plan.hpp"

namespace dagwright::scenarios::importing {

/// Spells a thread's steps so that those that repeat get the same shape.
writing::ShapedSteps shape_steps(const Timeline& timeline, const DeclaredNames& names, const Plan& plan,
                                 std::uint32_t thread);

}  // namespace dagwright::scenarios::importing
