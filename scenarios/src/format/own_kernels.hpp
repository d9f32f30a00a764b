#pragma once

#include <memory>

#include "declarations.hpp"

namespace dagwright::scenarios {

/// Null if the kernel has no `source`. Paths start from the folder of the scenario's file.
std::shared_ptr<const OwnKernel> read_own_kernel(const formats::Node::Entry& kernel,
                                                 const Declarations& declarations, const Scenario& scenario);

/// Throws `InputError` once all sources are too large, given that each member of a family has its own copy.
void count_sources(const OwnKernel& kernel, std::size_t members, const formats::Place& place,
                   Declarations& declarations);

/// Reads a kernel's `params` as a step sees them, with its loops' indexes. Storage that the step, as
/// `written`, does not name is added to its accesses, as read and written.
void read_parameters(const formats::Node& list, Declarations& declarations, const formats::Node& written,
                     Step& step);

}  // namespace dagwright::scenarios
