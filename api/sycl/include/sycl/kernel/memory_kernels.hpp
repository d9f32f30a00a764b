#pragma once

#include <cstring>
#include <utility>

#include "sycl/kernel/vocabulary.hpp"

// The fills and copies that a driver has no call for. Each end is a pointer or an accessor.
namespace sycl::detail {

template <class End>
DAGWRIGHT_KERNEL auto* address_in(const End& end, size_t index) {
  if constexpr (std::is_pointer_v<End>) {
    return end + index;
  } else {
    return &end.begin()[static_cast<std::ptrdiff_t>(index)];
  }
}

template <class End>
inline constexpr size_t element_bytes = sizeof(*address_in(std::declval<End>(), 0));

/// An element of that size, at any address.
template <size_t Bytes>
struct raw_element {
  unsigned char bytes[Bytes];
};

template <class End>
struct fill_kernel {
  fill_kernel(End end, const void* given) : to(std::move(end)) {
    std::memcpy(&pattern, given, sizeof pattern);
  }

  DAGWRIGHT_KERNEL void operator()(size_t index) const {
    memcpy(static_cast<void*>(address_in(to, index)), &pattern, sizeof pattern);
  }

  End to;
  alignas(8) raw_element<element_bytes<End>> pattern;
};

template <class From, class To>
struct copy_kernel {
  /// What one work-item moves.
  static constexpr size_t step_bytes = element_bytes<From> == element_bytes<To> ? element_bytes<To> : 1;

  DAGWRIGHT_KERNEL void operator()(size_t index) const {
    const size_t start = index * step_bytes;
    memcpy(reinterpret_cast<char*>(address_in(to, start / element_bytes<To>)) + start % element_bytes<To>,
           reinterpret_cast<const char*>(address_in(from, start / element_bytes<From>)) +
               start % element_bytes<From>,
           step_bytes);
  }

  From from;
  To to;
};

}  // namespace sycl::detail
