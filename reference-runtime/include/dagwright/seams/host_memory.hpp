#pragma once

#include <cstddef>

#include "dagwright/operation.hpp"

namespace dagwright {

inline constexpr std::size_t widest_alignment = 128;

/// Zeroed pageable memory, aligned for any object that fits in it up to `widest_alignment`, or `DeviceError`.
/// Large blocks take no real memory until they are touched.
void* allocate_host_memory(std::size_t bytes);
void free_host_memory(void* memory) noexcept;

/// For drivers whose device memory is the host's.
void execute_on_host(const Copy& copy);
void execute_on_host(const Fill& fill);

}  // namespace dagwright
