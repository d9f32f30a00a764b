#pragma once

#include "async_errors.hpp"
#include "sycl/scheduling/context.hpp"

namespace sycl::detail {

struct context_state {
  context_state(async_handler handler, property_list list);
  context_state(const context_state&) = delete;
  context_state& operator=(const context_state&) = delete;
  ~context_state();

  const async_handler on_errors;
  const property_list properties;
  const std::shared_ptr<AsyncErrors> late_errors;  ///< Null if there is no handler.
};

/// For the queues that are given none.
const context& default_context();

}  // namespace sycl::detail
