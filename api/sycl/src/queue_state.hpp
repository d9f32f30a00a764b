#pragma once

#include "dagwright/queue.hpp"
#include "event_details.hpp"
#include "sycl/scheduling/queue.hpp"

namespace sycl::detail {

struct queue_state {
  queue_state(const context& given, const async_handler& on_errors, const property_list& list);
  queue_state(const queue_state&) = delete;
  queue_state& operator=(const queue_state&) = delete;
  /// Does not wait.
  ~queue_state();

  const context owner;
  const property_list properties;
  const dagwright::Queue runtime_queue;
  const std::shared_ptr<event_details> plain_event;
};

}  // namespace sycl::detail
