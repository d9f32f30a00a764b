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
    const std::size_t ptx = packed.find('\0') + 1;
    return {packed.c_str(), packed.c_str() + ptx, packed.substr(packed.find('\0', ptx) + 1)};
  }
};

std::string compiler_version();

/// The compute capability is in tenths. Throws `DeviceError` with the log.
Image compile(const KernelDefinition& kernel, int capability);

}  // namespace dagwright::hw::cuda
