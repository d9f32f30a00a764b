#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "dagwright/seams/driver.hpp"

namespace dagwright::hw {

struct DriverRequest {
  std::uint32_t first_device = 0;  ///< An index into `Adapter::list_devices`.
  std::uint32_t devices = 1;       ///< If fewer exist from there on, they are used in turn.
  bool shared_context = false;     ///< Each device's kernels must reach the others' memory.
  bool timed_events = false;       ///< Asks for the trait of that name, which makes events dearer.
};

/// One kind of real device. Both functions throw `DeviceError`, saying what to install, if there is none.
struct Adapter {
  std::vector<std::string> (*list_devices)();
  /// `first_device` must exist.
  std::unique_ptr<Driver> (*open)(Platform& platform, const DriverRequest& request);
};

/// Streams on CPU threads.
Adapter host_adapter();
/// Accepts everything and does nothing, which leaves the runtime's own cost.
Adapter null_adapter();

}  // namespace dagwright::hw

/// What a plug-in exports. It must be of the same release as the library that loads it.
extern "C" [[gnu::visibility("default")]] const char* const dagwright_adapter_release;
extern "C" [[gnu::visibility("default")]] const dagwright::hw::Adapter* dagwright_adapter();
