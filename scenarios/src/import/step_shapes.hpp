#pragma once

#include <cstdint>

#include "declared_names.hpp"
#include "plan.hpp"
#include "step_writer.hpp"

namespace dagwright::scenarios::importing {

/// Spells a thread's steps so that those that repeat get the same shape.
ShapedSteps shape_steps(const Timeline& timeline, const DeclaredNames& names, const Plan& plan,
                        std::uint32_t thread);

}  // namespace dagwright::scenarios::importing
