#pragma once

#include <cstddef>

#include "dagwright/operation.hpp"

namespace dagwright {

/// Zeroed pageable memory, or `DeviceError`. Large blocks take no real memory until they are touched.
void* allocate_host_memory(std::size_t bytes);
void free_host_memory(void* memory) noexcept;

/// For drivers whose device memory is the host's.
void execute_on_host(const Copy& copy);
void execute_on_host(const Fill& fill);

}  // namespace dagwright
