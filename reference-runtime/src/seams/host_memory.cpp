#include "dagwright/seams/host_memory.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <cstring>
#include <string>

#include "dagwright/error.hpp"

namespace dagwright {

// Only `calloc` leaves pages untouched, and it takes no alignment. The byte before the memory says how far
// that lies from the start of its block.
void* allocate_host_memory(std::size_t bytes) {
  const std::size_t alignment = std::clamp<std::size_t>(std::bit_floor(bytes), 16, widest_alignment);
  auto* const block =
      static_cast<std::uint8_t*>(bytes < PTRDIFF_MAX ? std::calloc(bytes + alignment, 1) : nullptr);
  if (block == nullptr) throw DeviceError("out of host memory for " + std::to_string(bytes) + " bytes");
  const std::size_t offset = alignment - reinterpret_cast<std::uintptr_t>(block) % alignment;
  block[offset - 1] = static_cast<std::uint8_t>(offset);
  return block + offset;
}

void free_host_memory(void* memory) noexcept {
  if (auto* const start = static_cast<std::uint8_t*>(memory)) std::free(start - start[-1]);
}

void execute_on_host(const Copy& copy) { std::memmove(copy.to, copy.from, copy.bytes); }

void execute_on_host(const Fill& fill) {
  if (fill.pattern_bytes == 1) {
    std::memset(fill.to, static_cast<int>(fill.pattern), fill.bytes);
    return;
  }
  for (std::size_t at = 0; at < fill.bytes; at += fill.pattern_bytes) {
    std::memcpy(static_cast<std::byte*>(fill.to) + at, &fill.pattern, fill.pattern_bytes);
  }
}

}  // namespace dagwright
