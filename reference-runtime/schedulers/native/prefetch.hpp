#pragma once

#include <cstddef>
#include <vector>

namespace dagwright::native {

inline constexpr std::size_t cache_line_bytes = 64;

/// For a vector that this thread fills and another empties. That thread's core had the memory last, so every
/// unlock after an addition would wait for it to come back.
template <class T>
void prefetch_room(const std::vector<T>& filling) {
  constexpr std::size_t ahead = 4;
  if (filling.size() + ahead >= filling.capacity()) return;
  const auto* const coming = reinterpret_cast<const char*>(filling.data() + filling.size() + ahead);
  for (std::size_t line = 0; line < sizeof(T); line += cache_line_bytes) __builtin_prefetch(coming + line, 1);
}

}  // namespace dagwright::native
