#pragma once

#include <string>
#include <vector>

#include "dagwright/kernel.hpp"

namespace dagwright::hw::gpu {

struct Image {
  std::string entry;
  std::string early_code;  ///< A form that may be launched before its predecessor ends, or empty.
  std::string code;

  std::string pack() const { return entry + '\0' + early_code + '\0' + code; }
  static Image unpack(const std::string& packed) {
    const std::size_t first = packed.find('\0');
    const std::size_t second = packed.find('\0', first + 1);
    return {packed.substr(0, first), packed.substr(first + 1, second - first - 1), packed.substr(second + 1)};
  }
};

std::string compiler_version();

/// It needs no device. Throws `DeviceError` with the log.
Image compile(const KernelDefinition& kernel, const std::vector<std::string>& options);

}  // namespace dagwright::hw::gpu
