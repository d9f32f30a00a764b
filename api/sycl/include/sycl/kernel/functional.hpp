#pragma once

#include "sycl/kernel/vocabulary.hpp"

// NOLINTBEGIN(readability-identifier-naming): the folder's setting does not reach a macro's arguments.
namespace sycl {

// NOLINTBEGIN(bugprone-macro-parentheses)
#define DAGWRIGHT_FUNCTION_OBJECT(name, result)                                                    \
  template <class T = void>                                                                        \
  struct name {                                                                                    \
    DAGWRIGHT_KERNEL T operator()(const T& x, const T& y) const { return static_cast<T>(result); } \
  };                                                                                               \
  template <>                                                                                      \
  struct name<void> {                                                                              \
    template <class Left, class Right>                                                             \
    DAGWRIGHT_KERNEL auto operator()(const Left& x, const Right& y) const {                        \
      return result;                                                                               \
    }                                                                                              \
  };
// NOLINTEND(bugprone-macro-parentheses)
DAGWRIGHT_FUNCTION_OBJECT(plus, (x + y))
DAGWRIGHT_FUNCTION_OBJECT(multiplies, (x * y))
DAGWRIGHT_FUNCTION_OBJECT(bit_and, (x & y))
DAGWRIGHT_FUNCTION_OBJECT(bit_or, (x | y))
DAGWRIGHT_FUNCTION_OBJECT(bit_xor, (x ^ y))
DAGWRIGHT_FUNCTION_OBJECT(logical_and, (x && y))
DAGWRIGHT_FUNCTION_OBJECT(logical_or, (x || y))
DAGWRIGHT_FUNCTION_OBJECT(minimum, (y < x ? y : x))
DAGWRIGHT_FUNCTION_OBJECT(maximum, (x < y ? y : x))
#undef DAGWRIGHT_FUNCTION_OBJECT

}  // namespace sycl
// NOLINTEND(readability-identifier-naming)
