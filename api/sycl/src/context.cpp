#include "context_state.hpp"

namespace sycl {

detail::context_state::context_state(async_handler handler, property_list list)
    : on_errors(std::move(handler)),
      properties(std::move(list)),
      late_errors(on_errors ? std::make_shared<AsyncErrors>(on_errors) : nullptr) {}

detail::context_state::~context_state() {
  if (late_errors) late_errors->close(nullptr);
}

context::context(const property_list& list) : context(device(), list) {}
context::context(async_handler on_errors, const property_list& list)
    : context(device(), std::move(on_errors), list) {}
context::context(const device& member, const property_list& list) : context(member, async_handler(), list) {}
context::context(const device& /*member*/, async_handler on_errors, const property_list& list)
    : state_(std::make_shared<detail::context_state>(std::move(on_errors), list)) {}
context::context(const platform& /*owner*/, const property_list& list) : context(list) {}
context::context(const platform& /*owner*/, async_handler on_errors, const property_list& list)
    : context(std::move(on_errors), list) {}
context::context(const std::vector<device>& members, const property_list& list)
    : context(members, async_handler(), list) {}
context::context(const std::vector<device>& members, async_handler on_errors, const property_list& list)
    : context(std::move(on_errors), list) {
  if (members.empty()) detail::fail(errc::invalid, "a context needs a device");
}

std::vector<device> context::get_devices() const { return device::get_devices(); }

const property_list& context::properties(detail::internal /*key*/) const { return state_->properties; }

const context& detail::default_context() {
  // A queue may be made while the process exits.
  static const context* const shared = new context;
  return *shared;
}

property::buffer::context_bound::context_bound(const context& bound) : state_(bound.state({})) {}

context property::buffer::context_bound::get_context() const { return {detail::internal{}, state_}; }

platform info::context::platform::of(const sycl::context& asked) { return asked.get_platform(); }

std::vector<device> info::context::devices::of(const sycl::context& asked) { return asked.get_devices(); }

std::vector<memory_order> info::context::atomic_memory_order_capabilities::of(
    const sycl::context& /*asked*/) {
  return info::device::atomic_memory_order_capabilities::of({});
}

std::vector<memory_scope> info::context::atomic_memory_scope_capabilities::of(
    const sycl::context& /*asked*/) {
  return info::device::atomic_memory_scope_capabilities::of({});
}

}  // namespace sycl
