#pragma once

#include <cmath>

#include "sycl/kernel/vec.hpp"

namespace sycl {
namespace detail {

template <class T>
concept reals = std::is_floating_point_v<element_of<T>>;
template <class T>
concept integers = std::is_integral_v<element_of<T>>;
template <class T>
concept numbers = reals<T> || integers<T>;

/// Applies a function of scalars to each lane of `first` and of the others, which may be scalars.
template <class Function, class T, class... Others>
DAGWRIGHT_KERNEL T each_lane(const Function& function, const T& first, const Others&... others) {
  using scalar = element_of<T>;
  if constexpr (vector<T>) {
    T result;
    for (int index = 0; index < lanes<T>; ++index)
      result[index] =
          static_cast<scalar>(function(first[index], static_cast<scalar>(lane(others, index))...));
    return result;
  } else {
    return static_cast<T>(function(first, others...));
  }
}

/// A later argument has the first one's type, or its element's.
template <class Other, class T>
concept goes_with = std::is_same_v<Other, T> || (vector<T> && std::is_arithmetic_v<Other>);

template <class T>
DAGWRIGHT_KERNEL int count_ones(T value) {
  const unsigned long long bits = static_cast<std::make_unsigned_t<T>>(value);
#ifdef __CUDA_ARCH__
  return __popcll(bits);
#else
  return __builtin_popcountll(bits);
#endif
}

template <class T>
DAGWRIGHT_KERNEL int count_leading_zeros(T value) {
  unsigned long long bits = static_cast<std::make_unsigned_t<T>>(value);
  for (int shift = 1; shift < 64; shift *= 2) bits |= bits >> shift;
  return static_cast<int>(8 * sizeof(T)) - count_ones(bits);
}

}  // namespace detail

// `result` is in terms of the scalars x, y and z, of type S.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define DAGWRIGHT_OF_1(kind, name, result)                       \
  template <detail::kind T, class S = detail::element_of<T>>     \
  DAGWRIGHT_KERNEL T name(T first) {                             \
    return detail::each_lane([](S x) { return result; }, first); \
  }
#define DAGWRIGHT_OF_2(kind, name, result)                                           \
  template <detail::kind T, detail::goes_with<T> U, class S = detail::element_of<T>> \
  DAGWRIGHT_KERNEL T name(T first, U second) {                                       \
    return detail::each_lane([](S x, S y) { return result; }, first, second);        \
  }
#define DAGWRIGHT_OF_3(kind, name, result)                                                                   \
  template <detail::kind T, detail::goes_with<T> U, detail::goes_with<T> V, class S = detail::element_of<T>> \
  DAGWRIGHT_KERNEL T name(T first, U second, V third) {                                                      \
    return detail::each_lane([](S x, S y, S z) { return result; }, first, second, third);                    \
  }
#define DAGWRIGHT_STD_1(name) DAGWRIGHT_OF_1(reals, name, std::name(x))
#define DAGWRIGHT_STD_2(name) DAGWRIGHT_OF_2(reals, name, std::name(x, y))
#define DAGWRIGHT_TEST(name)             \
  template <class T>                     \
    requires std::is_floating_point_v<T> \
  DAGWRIGHT_KERNEL bool name(T x) {      \
    return std::name(x);                 \
  }
// NOLINTEND(bugprone-macro-parentheses)

// clang-format off
DAGWRIGHT_STD_1(acos) DAGWRIGHT_STD_1(acosh) DAGWRIGHT_STD_1(asin) DAGWRIGHT_STD_1(asinh) DAGWRIGHT_STD_1(atan)
DAGWRIGHT_STD_1(atanh) DAGWRIGHT_STD_1(cbrt) DAGWRIGHT_STD_1(ceil) DAGWRIGHT_STD_1(cos) DAGWRIGHT_STD_1(cosh)
DAGWRIGHT_STD_1(erf) DAGWRIGHT_STD_1(erfc) DAGWRIGHT_STD_1(exp) DAGWRIGHT_STD_1(exp2) DAGWRIGHT_STD_1(expm1)
DAGWRIGHT_STD_1(fabs) DAGWRIGHT_STD_1(floor) DAGWRIGHT_STD_1(lgamma) DAGWRIGHT_STD_1(log) DAGWRIGHT_STD_1(log10)
DAGWRIGHT_STD_1(log1p) DAGWRIGHT_STD_1(log2) DAGWRIGHT_STD_1(logb) DAGWRIGHT_STD_1(rint) DAGWRIGHT_STD_1(round)
DAGWRIGHT_STD_1(sin) DAGWRIGHT_STD_1(sinh) DAGWRIGHT_STD_1(sqrt) DAGWRIGHT_STD_1(tan) DAGWRIGHT_STD_1(tanh)
DAGWRIGHT_STD_1(tgamma) DAGWRIGHT_STD_1(trunc)
DAGWRIGHT_STD_2(atan2) DAGWRIGHT_STD_2(copysign) DAGWRIGHT_STD_2(fdim) DAGWRIGHT_STD_2(fmax) DAGWRIGHT_STD_2(fmin)
DAGWRIGHT_STD_2(fmod) DAGWRIGHT_STD_2(hypot) DAGWRIGHT_STD_2(nextafter) DAGWRIGHT_STD_2(pow)
DAGWRIGHT_STD_2(remainder)
DAGWRIGHT_TEST(isfinite) DAGWRIGHT_TEST(isinf) DAGWRIGHT_TEST(isnan) DAGWRIGHT_TEST(isnormal)
DAGWRIGHT_TEST(signbit)

DAGWRIGHT_OF_1(reals, rsqrt, 1 / std::sqrt(x))
DAGWRIGHT_OF_1(reals, exp10, std::pow(S{10}, x))
DAGWRIGHT_OF_1(reals, degrees, x * static_cast<S>(180 / M_PI))
DAGWRIGHT_OF_1(reals, radians, x * static_cast<S>(M_PI / 180))
DAGWRIGHT_OF_1(reals, sign, x > 0 ? S{1} : x < 0 ? S{-1} : x == 0 ? x : S{0})
DAGWRIGHT_OF_2(reals, powr, std::pow(x, y))
DAGWRIGHT_OF_2(reals, step, y < x ? 0 : 1)
DAGWRIGHT_OF_3(reals, fma, std::fma(x, y, z))
DAGWRIGHT_OF_3(reals, mad, x * y + z)
DAGWRIGHT_OF_3(reals, mix, x + (y - x) * z)
DAGWRIGHT_OF_1(numbers, abs, x > 0 ? x : static_cast<S>(0 - x))
DAGWRIGHT_OF_2(numbers, min, y < x ? y : x)
DAGWRIGHT_OF_2(numbers, max, x < y ? y : x)
DAGWRIGHT_OF_3(numbers, clamp, x < y ? y : z < x ? z : x)
DAGWRIGHT_OF_1(integers, popcount, detail::count_ones(x))
DAGWRIGHT_OF_1(integers, clz, detail::count_leading_zeros(x))
DAGWRIGHT_OF_1(integers, ctz, x == 0 ? static_cast<int>(8 * sizeof(S)) : detail::count_ones(static_cast<S>(~x & (x - 1ULL))))
DAGWRIGHT_OF_2(integers, abs_diff, x < y ? y - x : x - y)
DAGWRIGHT_OF_2(integers, mul24, x * y)
DAGWRIGHT_OF_3(integers, mad24, x * y + z)

/// These are as exact as the others.
namespace native {
using sycl::cos, sycl::exp, sycl::exp10, sycl::exp2, sycl::log, sycl::log10, sycl::log2, sycl::powr, sycl::rsqrt,
    sycl::sin, sycl::sqrt, sycl::tan;
DAGWRIGHT_OF_1(reals, recip, 1 / x)
DAGWRIGHT_OF_2(reals, divide, x / y)
}  // namespace native
// clang-format on
namespace half_precision = native;  // NOLINT(misc-unused-alias-decls)

#undef DAGWRIGHT_TEST
#undef DAGWRIGHT_STD_2
#undef DAGWRIGHT_STD_1
#undef DAGWRIGHT_OF_3
#undef DAGWRIGHT_OF_2
#undef DAGWRIGHT_OF_1

template <detail::reals T>
DAGWRIGHT_KERNEL T pown(T x, int power) {
  return sycl::pow(x, static_cast<detail::element_of<T>>(power));
}
template <class T>
  requires std::is_floating_point_v<T>
DAGWRIGHT_KERNEL T ldexp(T x, int power) {
  return std::ldexp(x, power);
}
template <detail::reals T, class Pointer>
DAGWRIGHT_KERNEL T sincos(T x, Pointer cosine) {
  *cosine = sycl::cos(x);
  return sycl::sin(x);
}

template <detail::reals T>
DAGWRIGHT_KERNEL detail::element_of<T> dot(T first, T second) {
  detail::element_of<T> sum = 0;
  for (int index = 0; index < detail::lanes<T>; ++index)
    sum += detail::lane(first, index) * detail::lane(second, index);
  return sum;
}
template <detail::reals T>
DAGWRIGHT_KERNEL detail::element_of<T> length(T value) {
  return sycl::sqrt(sycl::dot(value, value));
}
template <detail::reals T>
DAGWRIGHT_KERNEL detail::element_of<T> distance(T first, T second) {
  return sycl::length(first - second);
}
template <detail::reals T>
DAGWRIGHT_KERNEL T normalize(T value) {
  const detail::element_of<T> its_length = sycl::length(value);
  return its_length == 0 ? value : value / its_length;
}
template <detail::reals T>
DAGWRIGHT_KERNEL auto fast_length(T value) {
  return sycl::length(value);
}
template <detail::reals T>
DAGWRIGHT_KERNEL auto fast_distance(T first, T second) {
  return sycl::distance(first, second);
}
template <detail::reals T>
DAGWRIGHT_KERNEL T fast_normalize(T value) {
  return sycl::normalize(value);
}
template <class T, int Size>
  requires(Size == 3 || Size == 4)
DAGWRIGHT_KERNEL vec<T, Size> cross(vec<T, Size> first, vec<T, Size> second) {
  vec<T, Size> result;
  for (int index = 0; index < 3; ++index)
    result[index] =
        first[(index + 1) % 3] * second[(index + 2) % 3] - first[(index + 2) % 3] * second[(index + 1) % 3];
  return result;
}

template <class T, int Size>
  requires std::is_integral_v<T>
DAGWRIGHT_KERNEL int any(vec<T, Size> truths) {
  int found = 0;
  for (int index = 0; index < Size; ++index) found |= static_cast<int>(truths[index] < 0);
  return found;
}
template <class T, int Size>
  requires std::is_integral_v<T>
DAGWRIGHT_KERNEL int all(vec<T, Size> truths) {
  return 1 - sycl::any(~truths);
}

}  // namespace sycl
