#pragma once

#include <atomic>

#include "dagwright/command_group.hpp"
#include "sycl/scheduling/common.hpp"
#include "sycl/scheduling/kernel_type.hpp"

namespace sycl::detail {

/// A kernel of the program, as the runtime knows it. It lives as long as the process.
struct kernel_record {
  dagwright::Kernel kernel;
  std::atomic<bool> was_long = true;
};

struct KernelLaunch {
  kernel_type& type;
  const void* body;
  size_t units;
  size_t group_threads;  ///< 0 for a kernel with no work-groups.
  size_t local_bytes;
};

/// A kernel with no name takes one from where it is first launched. Throws `sycl::exception`.
dagwright::CommandGroup command_for(const KernelLaunch& launch, origin where);

/// A command for the device that does nothing.
dagwright::CommandGroup empty_command();

}  // namespace sycl::detail
