#include "sycl/scheduling/queue.hpp"

#include "command_draft.hpp"
#include "context_state.hpp"
#include "failure.hpp"
#include "session.hpp"

namespace sycl {
namespace {

dagwright::QueueOptions options_from(const property_list& list) {
  namespace oneapi = ext::oneapi::property::queue;
  const bool low = list.has_property<oneapi::priority_low>();
  const bool high = list.has_property<oneapi::priority_high>();
  if ((low && high) || ((low || high) && list.has_property<oneapi::priority_normal>()))
    detail::fail(errc::invalid, "a queue has only one priority");
  using dagwright::Priority;
  return {.in_order = list.has_property<property::queue::in_order>(),
          .priority = low    ? Priority::low
                      : high ? Priority::high
                             : Priority::normal};
}

}  // namespace

detail::queue_state::queue_state(const context& given, const async_handler& on_errors,
                                 const property_list& list)
    : owner(given),
      properties(list),
      runtime_queue(translating([&] { return Session::get().queues().take(options_from(list)); })),
      plain_event(std::make_shared<event_details>(
          event_details{std::make_shared<AsyncErrors>(on_errors ? on_errors : given.state({})->on_errors)})) {
}

detail::queue_state::~queue_state() {
  plain_event->errors->close(owner.state({})->late_errors);
  Session::get().queues().give_back(runtime_queue, options_from(properties));
}

queue::queue(const property_list& list) : queue(device(), list) {}
queue::queue(const async_handler& on_errors, const property_list& list) : queue(device(), on_errors, list) {}
queue::queue(const device& chosen, const property_list& list) : queue(chosen, async_handler(), list) {}
queue::queue(const device& chosen, const async_handler& on_errors, const property_list& list)
    : queue(detail::default_context(), chosen, on_errors, list) {}
queue::queue(const context& owner, const device& chosen, const property_list& list)
    : queue(owner, chosen, async_handler(), list) {}
queue::queue(const context& owner, const device& /*chosen*/, const async_handler& on_errors,
             const property_list& list)
    : state_(std::make_shared<detail::queue_state>(owner, on_errors, list)) {}

context queue::get_context() const { return state_->owner; }

const property_list& queue::properties(detail::internal /*key*/) const { return state_->properties; }

event queue::submit_group(void (*describe)(const void*, handler&), const void* own, origin where) {
  detail::command_draft draft(*state_, where);
  handler group(draft);
  describe(own, group);
  return detail::translating([&] { return draft.submit(); });
}

void queue::wait(origin where) const {
  detail::translating([&] { state_->runtime_queue.wait(detail::to_runtime(where)); });
}

void queue::wait_and_throw(origin where) const {
  wait(where);
  throw_asynchronous();
}

void queue::throw_asynchronous() const { state_->plain_event->errors->deliver(); }

void queue::khr_flush() const {
  detail::translating([&] { state_->runtime_queue.flush(); });
}

event queue::ext_oneapi_submit_barrier(origin where) {
  return submit([](handler& group) { group.ext_oneapi_barrier(); }, where);
}

event queue::ext_oneapi_submit_barrier(detail::events earlier, origin where) {
  return submit([&](handler& group) { group.ext_oneapi_barrier(earlier); }, where);
}

context info::queue::context::of(const sycl::queue& asked) { return asked.get_context(); }

device info::queue::device::of(const sycl::queue& asked) { return asked.get_device(); }

}  // namespace sycl
