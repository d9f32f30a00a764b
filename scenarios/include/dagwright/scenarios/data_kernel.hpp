#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "dagwright/argument_mask.hpp"
#include "dagwright/command_group.hpp"
#include "dagwright/kernel.hpp"

namespace dagwright::scenarios {

// What every kernel, host task and host accessor of a scenario does: hash its identity with the words that it
// reads, store the hash in the words that it writes, and add it to a digest.
//
// The arguments are the identity, the time to spin, the digest's address, one `word_use` byte for each word,
// and then each word's address. Unused places have a zero byte.

inline constexpr std::size_t identity_argument = 0;
inline constexpr std::size_t time_argument = 1;
inline constexpr std::size_t digest_argument = 2;
inline constexpr std::size_t uses_argument = 3;
inline constexpr std::size_t first_word_argument = 4;

constexpr std::uint8_t word_use(std::size_t bytes, AccessMode mode) {
  return static_cast<std::uint8_t>(bytes | index_of(mode) << 4);
}

/// SplitMix64's step (Steele, Lea and Flood, OOPSLA 2014).
constexpr std::uint64_t mix(std::uint64_t value) {
  value += 0x9e3779b97f4a7c15;
  value = (value ^ value >> 30) * 0xbf58476d1ce4e5b9;
  value = (value ^ value >> 27) * 0x94d049bb133111eb;
  return value ^ value >> 31;
}

void carry_data(std::uint64_t identity, std::uint64_t& digest, std::span<const std::uint8_t> uses,
                std::span<std::byte* const> words);
/// Does not spin.
void carry_data(const Arguments& arguments);

/// One small block or, given a share, a grid that takes that much of the device.
LaunchShape shape_for(double share, std::uint32_t resident_threads);

/// The same in CUDA, in OpenCL and on the host. The entry point is named by `number`, so that no text of the
/// user's reaches a compiler.
KernelDefinition define_data_kernel(std::size_t number, std::size_t words,
                                    const ArgumentMask& extra_arguments);

}  // namespace dagwright::scenarios
