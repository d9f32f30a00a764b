#pragma once

#include "sycl/scheduling/usm.hpp"

namespace sycl::detail {

/// For any address within an allocation of that context, or of any.
usm::alloc kind_of(const void* memory, const context* owner = nullptr);

}  // namespace sycl::detail
