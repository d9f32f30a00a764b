#pragma once

// CUDA's driver API and HIP have nearly the same calls, so the files of this folder are compiled once for
// each. A vendor's folder supplies `vendor_calls.hpp`, which names its types and its calls, and defines what
// is declared here.

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "dagwright/seams/driver.hpp"
#include "vendor_calls.hpp"

namespace dagwright::hw::gpu {

struct DeviceFacts {
  std::string name;
  std::string driver_version;
  std::uint32_t resident_threads = 0;
  std::vector<std::string> compiler_options;
  std::uint32_t compute_units = 0;
  std::size_t memory_bytes = 0;
};

namespace vendor {

/// Throws `DeviceError`, saying what is needed, if there is none.
int count_devices();
DeviceFacts describe(int ordinal);
/// The error's name and meaning.
std::string explain(Result result);

/// Lets a kernel of ours ask for all the shared memory that the device has.
void lift_limits(NativeFunction function, int ordinal);

/// Nothing if they cannot be known. `module` is null for a native handle. The device must be current.
std::optional<std::vector<std::size_t>> parameter_sizes(Module module, NativeFunction function);

}  // namespace vendor

[[noreturn]] inline void throw_failure(vendor::Result result, const char* action) {
  throw DeviceError(std::string(action) + " failed with " + vendor::explain(result));
}

inline void check(vendor::Result result, const char* action) {
  if (result != vendor::success) throw_failure(result, action);
}

}  // namespace dagwright::hw::gpu
