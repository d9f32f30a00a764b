#pragma once

#include "sycl/scheduling/context.hpp"

namespace sycl::detail {

struct context_state {
  async_handler on_errors;
  property_list properties;
};

/// For the queues that are given none.
const context& default_context();

}  // namespace sycl::detail
