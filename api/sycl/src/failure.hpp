#pragma once

#include <utility>

#include "dagwright/error.hpp"
#include "sycl/scheduling/exception.hpp"

namespace sycl::detail {

/// Throws the `sycl::exception` that stands for an error of the runtime's.
[[noreturn]] void throw_translated(const dagwright::Error& error);

/// For where nothing can be thrown. Results are wrong after a device failure, so unless the program has
/// heard of one, this ends it as an unhandled asynchronous error does.
void end_unless_told(const dagwright::Error& error) noexcept;

template <class Call>
decltype(auto) translating(const Call& call) {
  try {
    return call();
  } catch (const dagwright::Error& error) {
    throw_translated(error);
  }
}

/// The same, for a call that fails only for want of memory, which leaves the device usable.
template <class Call>
decltype(auto) allocating(const Call& call) {
  try {
    return call();
  } catch (const dagwright::DeviceError& error) {
    fail(errc::memory_allocation, error.what());
  }
}

}  // namespace sycl::detail
