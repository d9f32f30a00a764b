#pragma once

#include <string>
#include <vector>

#include "sycl/kernel/range.hpp"
#include "sycl/scheduling/common.hpp"

namespace sycl {

class device;
class platform;

enum class aspect : std::uint8_t {
  cpu,
  gpu,
  accelerator,
  custom,
  emulated,
  host_debuggable,
  fp16,
  fp64,
  atomic64,
  image,
  online_compiler,
  online_linker,
  queue_profiling,
  usm_device_allocations,
  usm_host_allocations,
  usm_atomic_host_allocations,
  usm_shared_allocations,
  usm_atomic_shared_allocations,
  usm_system_allocations
};

/// Of the devices that a process may turn out to have: the host, or a GPU.
template <aspect Aspect>
struct all_devices_have
    : std::bool_constant<Aspect == aspect::fp64 || Aspect == aspect::atomic64 ||
                         Aspect == aspect::queue_profiling || Aspect == aspect::usm_device_allocations ||
                         Aspect == aspect::usm_host_allocations || Aspect == aspect::usm_shared_allocations> {
};
template <aspect Aspect>
struct any_device_has
    : std::bool_constant<Aspect != aspect::accelerator && Aspect != aspect::custom &&
                         Aspect != aspect::emulated && Aspect != aspect::fp16 && Aspect != aspect::image &&
                         Aspect != aspect::online_compiler && Aspect != aspect::online_linker> {};
template <aspect Aspect>
inline constexpr bool all_devices_have_v = all_devices_have<Aspect>::value;
template <aspect Aspect>
inline constexpr bool any_device_has_v = any_device_has<Aspect>::value;

namespace detail {

inline constexpr size_t most_items_in_group = 1024;

/// A descriptor whose answer is the same on every device.
template <auto Answer>
struct fixed_answer {
  using return_type = decltype(Answer);
  static return_type of(const device& /*asked*/) { return Answer; }
};

}  // namespace detail

namespace info {

enum class device_type : std::uint8_t { cpu, gpu, accelerator, custom, automatic, host, all };
enum class local_mem_type : std::uint8_t { none, local, global };
enum class partition_property : std::uint8_t {
  no_partition,
  partition_equally,
  partition_by_counts,
  partition_by_affinity_domain
};
enum class partition_affinity_domain : std::uint8_t {
  not_applicable,
  numa,
  L4_cache,
  L3_cache,
  L2_cache,
  L1_cache,
  next_partitionable
};

namespace platform {
DAGWRIGHT_DESCRIPTOR(platform, name, std::string)
DAGWRIGHT_DESCRIPTOR(platform, vendor, std::string)
DAGWRIGHT_DESCRIPTOR(platform, version, std::string)
DAGWRIGHT_DESCRIPTOR(platform, profile, std::string)
DAGWRIGHT_DESCRIPTOR(platform, extensions, std::vector<std::string>)
}  // namespace platform

namespace device {
DAGWRIGHT_DESCRIPTOR(device, device_type, info::device_type)
DAGWRIGHT_DESCRIPTOR(device, name, std::string)
DAGWRIGHT_DESCRIPTOR(device, vendor, std::string)
DAGWRIGHT_DESCRIPTOR(device, vendor_id, std::uint32_t)
DAGWRIGHT_DESCRIPTOR(device, version, std::string)
DAGWRIGHT_DESCRIPTOR(device, driver_version, std::string)
DAGWRIGHT_DESCRIPTOR(device, profile, std::string)
DAGWRIGHT_DESCRIPTOR(device, platform, sycl::platform)
DAGWRIGHT_DESCRIPTOR(device, parent_device, sycl::device)
DAGWRIGHT_DESCRIPTOR(device, aspects, std::vector<aspect>)
DAGWRIGHT_DESCRIPTOR(device, extensions, std::vector<std::string>)
DAGWRIGHT_DESCRIPTOR(device, max_compute_units, std::uint32_t)
DAGWRIGHT_DESCRIPTOR(device, global_mem_size, std::uint64_t)
DAGWRIGHT_DESCRIPTOR(device, local_mem_size, std::uint64_t)
DAGWRIGHT_DESCRIPTOR(device, local_mem_type, info::local_mem_type)
DAGWRIGHT_DESCRIPTOR(device, global_mem_cache_line_size, std::uint32_t)
DAGWRIGHT_DESCRIPTOR(device, host_unified_memory, bool)
DAGWRIGHT_DESCRIPTOR(device, partition_properties, std::vector<partition_property>)
DAGWRIGHT_DESCRIPTOR(device, atomic_memory_order_capabilities, std::vector<memory_order>)
DAGWRIGHT_DESCRIPTOR(device, atomic_memory_scope_capabilities, std::vector<memory_scope>)
struct atomic_fence_order_capabilities : atomic_memory_order_capabilities {};
struct atomic_fence_scope_capabilities : atomic_memory_scope_capabilities {};
struct backend_version : driver_version {};
struct max_mem_alloc_size : global_mem_size {};
struct max_work_group_size : detail::fixed_answer<detail::most_items_in_group> {};
struct max_work_item_dimensions : detail::fixed_answer<std::uint32_t{3}> {};
struct max_parameter_size : detail::fixed_answer<size_t{4000}> {};
struct address_bits : detail::fixed_answer<std::uint32_t{64}> {};
struct mem_base_addr_align : detail::fixed_answer<std::uint32_t{8}> {};
struct profiling_timer_resolution : detail::fixed_answer<size_t{1000}> {};
struct partition_max_sub_devices : detail::fixed_answer<std::uint32_t{0}> {};
struct partition_type_property : detail::fixed_answer<partition_property::no_partition> {};
struct usm_device_allocations : detail::fixed_answer<true> {};
struct usm_host_allocations : detail::fixed_answer<true> {};
struct usm_shared_allocations : detail::fixed_answer<true> {};
struct is_available : detail::fixed_answer<true> {};
struct is_endian_little : detail::fixed_answer<true> {};
struct queue_profiling : detail::fixed_answer<true> {};
struct image_support : detail::fixed_answer<false> {};
struct is_compiler_available : detail::fixed_answer<false> {};
struct is_linker_available : detail::fixed_answer<false> {};

template <int Dimensions = 3>
struct max_work_item_sizes {
  using return_type = range<Dimensions>;
  static return_type of(const sycl::device& /*asked*/) { return return_type() + detail::most_items_in_group; }
};
}  // namespace device

}  // namespace info
}  // namespace sycl
