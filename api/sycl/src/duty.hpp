#pragma once

#include <cstdint>

namespace sycl::detail {

/// What the current thread is doing that a command's completion, or the reaper, waits for. While it destroys
/// captures, no destructor may block.
enum class Duty : std::uint8_t { none, running_host_task, destroying_captures };
inline thread_local Duty current_duty = Duty::none;

}  // namespace sycl::detail
