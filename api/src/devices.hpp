#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "dagwright/hw/adapter.hpp"

namespace dagwright {

struct DeviceChoice {
  std::string kind;
  std::uint32_t number = 0;

  /// Throws `InputError`.
  static DeviceChoice parse(const std::string& text);
  bool simulated() const { return kind == "sim"; }
};

/// Loads the adapter's plug-in if it has one. Throws `DeviceError`, saying what to install.
std::unique_ptr<Driver> open_driver(const std::string& kind, Platform& platform,
                                    const hw::DriverRequest& request);

}  // namespace dagwright
