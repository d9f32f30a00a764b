#pragma once

#include "sycl/scheduling/usm.hpp"

namespace sycl::detail {

/// For any address within an allocation.
usm::alloc kind_of(const void* memory);

}  // namespace sycl::detail
