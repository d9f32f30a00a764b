#pragma once

#include <string>

#include "dagwright/kernel.hpp"

namespace dagwright::hw::cuda {

struct Image {
  std::string entry;
  std::string early_ptx;  ///< From `prepare_for_early_launch`, or empty.
  std::string cubin;

  std::string pack() const { return entry + '\0' + early_ptx + '\0' + cubin; }
  static Image unpack(const std::string& packed) {
    const std::size_t first = packed.find('\0');
    const std::size_t second = packed.find('\0', first + 1);
    return {packed.substr(0, first), packed.substr(first + 1, second - first - 1), packed.substr(second + 1)};
  }
};

std::string compiler_version();

/// The compute capability is in tenths. Throws `DeviceError` with the log.
Image compile(const KernelDefinition& kernel, int capability);

}  // namespace dagwright::hw::cuda
