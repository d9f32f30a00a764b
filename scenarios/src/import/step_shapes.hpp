#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "declared_names.hpp"
#include "folding.hpp"
#include "plan.hpp"

namespace dagwright::scenarios::importing {

/// A step's text, all but its amounts.
struct Shape {
  PlannedStep::Kind kind{};
  std::string keys;  ///< For a first launch, the kernel's name.
  bool is_kernel = false;
};

struct ShapedSteps {
  std::vector<Shape> shapes;
  std::vector<FlatStep> steps;
};

std::string thread_name(std::uint32_t thread);

/// Spells a thread's steps so that those that repeat get the same shape.
ShapedSteps shape_steps(const Timeline& timeline, const DeclaredNames& names, const Plan& plan,
                        std::uint32_t thread);

}  // namespace dagwright::scenarios::importing
