#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace dagwright {

/// Which of a kernel's arguments its compiler has eliminated. Those past its end are kept.
using ArgumentMask = std::vector<bool>;

// The bytes are those of DPC++'s "SYCL/kernel param opt" property: a count of bits in 8 little-endian bytes,
// then the bits, least significant first, where 1 is eliminated. No bytes at all is the empty mask.

/// The count may exceed the number of arguments, as a fused kernel's does. Throws `InputError`.
ArgumentMask decode_argument_mask(std::span<const std::uint8_t> bytes);
std::vector<std::uint8_t> encode_argument_mask(const ArgumentMask& mask);

}  // namespace dagwright
