#pragma once

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <tuple>

namespace dagwright::rules {

/// A 128-bit hash. Among a billion states, the odds that any two collide are about 1 in 10^21.
struct Digest {
  std::uint64_t low = 0;
  std::uint64_t high = 0;

  static Digest of(std::span<const std::uint64_t> words) { return of_bytes(std::as_bytes(words)); }

  static Digest of_bytes(std::span<const std::byte> bytes) {
    const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
    return {hash.low64, hash.high64};
  }

  Digest then(const Digest& next) const { return of(std::array{low, high, next.low, next.high}); }
  Digest then(std::uint64_t word) const { return then(Digest{word, 0}); }

  bool operator==(const Digest&) const = default;
  auto fields() const { return std::tie(low, high); }

  struct Hash {
    std::size_t operator()(const Digest& digest) const noexcept { return digest.low; }
  };
};

}  // namespace dagwright::rules
