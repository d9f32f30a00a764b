#pragma once

#include <atomic>
#include <cstddef>

namespace sycl::detail {

/// One launch of a kernel on the host.
struct HostLaunch {
  void (*run)(const void* body, std::size_t first, std::size_t last) noexcept;
  const void* body;
  std::size_t units;
  std::size_t local_bytes;
};

/// Runs all the units, sharing them among the cores if they take long enough to pay for waking a thread.
/// `was_long` remembers that from one launch of the kernel to the next.
void run_on_host(const HostLaunch& launch, std::atomic<bool>& was_long);

}  // namespace sycl::detail
