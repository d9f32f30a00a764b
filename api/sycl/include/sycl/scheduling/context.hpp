#pragma once

#include "sycl/scheduling/device.hpp"
#include "sycl/scheduling/properties.hpp"

namespace sycl {

/// Every context holds the one device, and they all reach the same memory.
class context : public detail::described<context>,
                public detail::with_properties<context, detail::property_of::context> {
 public:
  explicit context(const property_list& list = {});
  explicit context(async_handler on_errors, const property_list& list = {});
  explicit context(const device& member, const property_list& list = {});
  explicit context(const device& member, async_handler on_errors, const property_list& list = {});
  explicit context(const platform& owner, const property_list& list = {});
  explicit context(const platform& owner, async_handler on_errors, const property_list& list = {});
  explicit context(const std::vector<device>& members, const property_list& list = {});
  explicit context(const std::vector<device>& members, async_handler on_errors,
                   const property_list& list = {});
  template <detail::device_selector Selector>
  explicit context(const Selector& selector, const property_list& list = {})
      : context(device(selector), list) {}
  context(detail::internal /*key*/, std::shared_ptr<detail::context_state> state)
      : state_(std::move(state)) {}

  platform get_platform() const { return {}; }
  std::vector<device> get_devices() const;
  bool is_host() const { return false; }

  size_t identity(detail::internal /*key*/) const { return reinterpret_cast<size_t>(state_.get()); }
  const property_list& properties(detail::internal key) const;
  const std::shared_ptr<detail::context_state>& state(detail::internal /*key*/) const { return state_; }

 private:
  std::shared_ptr<detail::context_state> state_;
};

namespace info::context {
DAGWRIGHT_DESCRIPTOR(context, platform, sycl::platform)
DAGWRIGHT_DESCRIPTOR(context, devices, std::vector<sycl::device>)
DAGWRIGHT_DESCRIPTOR(context, atomic_memory_order_capabilities, std::vector<memory_order>)
DAGWRIGHT_DESCRIPTOR(context, atomic_memory_scope_capabilities, std::vector<memory_scope>)
struct atomic_fence_order_capabilities : atomic_memory_order_capabilities {};
struct atomic_fence_scope_capabilities : atomic_memory_scope_capabilities {};
}  // namespace info::context

}  // namespace sycl
