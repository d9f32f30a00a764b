#include "dagwright/seams/host_memory.hpp"

#include <cstdlib>
#include <cstring>
#include <string>

#include "dagwright/error.hpp"

namespace dagwright {

void* allocate_host_memory(std::size_t bytes) {
  void* const memory = std::calloc(bytes, 1);
  if (memory == nullptr) throw DeviceError("out of host memory for " + std::to_string(bytes) + " bytes");
  return memory;
}

void free_host_memory(void* memory) noexcept { std::free(memory); }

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
