#pragma once

#include <cstddef>
#include <cstdint>
#include <tuple>
#include <type_traits>

/// Marks a kernel, or a function that a kernel calls.
#ifdef __CUDACC__
#define DAGWRIGHT_KERNEL __host__ __device__
#else
#define DAGWRIGHT_KERNEL
#endif

namespace sycl {

using std::size_t;
using byte = std::uint8_t;

enum class access_mode : std::uint8_t { read, write, read_write, discard_write, discard_read_write, atomic };
enum class target : std::uint8_t {
  device,
  host_task,
  constant_buffer,
  local,
  host_buffer,
  global_buffer = device
};

namespace access {
using mode = access_mode;
using sycl::target;
enum class placeholder : std::uint8_t { false_t, true_t };
enum class address_space : std::uint8_t {
  global_space,
  local_space,
  constant_space,
  private_space,
  generic_space
};
enum class decorated : std::uint8_t { no, yes, legacy };
enum class fence_space : std::uint8_t { local_space, global_space, global_and_local };
}  // namespace access

enum class memory_order : std::uint8_t { relaxed, acquire, release, acq_rel, seq_cst };
inline constexpr auto memory_order_relaxed = memory_order::relaxed;
inline constexpr auto memory_order_acquire = memory_order::acquire;
inline constexpr auto memory_order_release = memory_order::release;
inline constexpr auto memory_order_acq_rel = memory_order::acq_rel;
inline constexpr auto memory_order_seq_cst = memory_order::seq_cst;

enum class memory_scope : std::uint8_t { work_item, sub_group, work_group, device, system };
inline constexpr auto memory_scope_work_item = memory_scope::work_item;
inline constexpr auto memory_scope_sub_group = memory_scope::sub_group;
inline constexpr auto memory_scope_work_group = memory_scope::work_group;
inline constexpr auto memory_scope_device = memory_scope::device;
inline constexpr auto memory_scope_system = memory_scope::system;

template <class T>
struct is_device_copyable : std::is_trivially_copyable<T> {};
template <class... Parts>
struct is_device_copyable<std::tuple<Parts...>> : std::conjunction<is_device_copyable<Parts>...> {};
template <class First, class Second>
struct is_device_copyable<std::pair<First, Second>> : is_device_copyable<std::tuple<First, Second>> {};
template <class T>
inline constexpr bool is_device_copyable_v = is_device_copyable<T>::value;

namespace detail {

/// Keeps a program from constructing what only the implementation may.
struct internal {};

}  // namespace detail

template <class To, class From>
DAGWRIGHT_KERNEL constexpr To bit_cast(const From& from) noexcept {
  return __builtin_bit_cast(To, from);
}

}  // namespace sycl
