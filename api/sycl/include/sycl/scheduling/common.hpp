#pragma once

#include <functional>

#include "sycl/kernel/vocabulary.hpp"

namespace sycl {

/// Only the first two are ever in use.
enum class backend : std::uint8_t {
  host,
  cuda,
  opencl,
  hip,
  ext_oneapi_level_zero,
  ext_oneapi_cuda = cuda,
  ext_oneapi_hip = hip
};

namespace detail {

/// Where the program made a call.
struct origin {
  const char* file;
  unsigned line;

  static constexpr origin here(const char* file = __builtin_FILE(), unsigned line = __builtin_LINE()) {
    return {file, line};
  }
};

/// A class with reference semantics: an object and its copies share an identity.
template <class T>
concept has_identity = requires(const T& object) { object.identity(internal{}); };

/// An identity for an object that has no state to share.
unsigned next_object_number();

backend active_backend() noexcept;

/// What a platform, device, context, queue and event have in common. Each descriptor finds its own answer.
template <class Self>
class described {
 public:
  backend get_backend() const noexcept { return active_backend(); }
  template <class Descriptor>
  Descriptor::return_type get_info() const {
    return Descriptor::of(static_cast<const Self&>(*this));
  }
};

}  // namespace detail

template <detail::has_identity T, class Derived>
  requires std::is_base_of_v<T, Derived>
bool operator==(const T& left, const Derived& right) {
  return left.identity(detail::internal{}) == right.identity(detail::internal{});
}

}  // namespace sycl

template <sycl::detail::has_identity T>
struct std::hash<T> {  // NOLINT(bugprone-std-namespace-modification): only for SYCL's classes.
  size_t operator()(const T& object) const noexcept { return object.identity(sycl::detail::internal{}); }
};

#define DAGWRIGHT_UNPACK(...) __VA_ARGS__

// NOLINTBEGIN(bugprone-macro-parentheses, readability-identifier-naming)
/// Declares an information descriptor for an object of the class `subject`.
#define DAGWRIGHT_DESCRIPTOR(subject, name, ...)         \
  struct name {                                          \
    using return_type = __VA_ARGS__;                     \
    static return_type of(const sycl::subject& subject); \
  };
// NOLINTEND(bugprone-macro-parentheses, readability-identifier-naming)
