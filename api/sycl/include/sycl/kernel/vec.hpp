#pragma once

#include "sycl/kernel/vocabulary.hpp"

// NOLINTBEGIN(readability-identifier-naming): the folder's setting does not reach a macro's arguments.
namespace sycl {

template <class T, int Size>
class vec;

namespace detail {

template <class T>
inline constexpr int lanes = 1;
template <class T, int Size>
inline constexpr int lanes<vec<T, Size>> = Size;

DAGWRIGHT_KERNEL constexpr int stored_lanes(int size) { return size == 3 ? 4 : size; }

template <class T>
struct element : std::type_identity<T> {};
template <class T, int Size>
struct element<vec<T, Size>> : std::type_identity<T> {};
template <class T>
using element_of = element<T>::type;
template <class T>
concept vector = !std::is_same_v<T, element_of<T>>;

/// A scalar stands for itself in every lane.
template <class T>
DAGWRIGHT_KERNEL constexpr element_of<T> lane(const T& value, [[maybe_unused]] int index) {
  if constexpr (vector<T>) {
    return value[index];
  } else {
    return value;
  }
}

/// The element of a comparison's result, in which true is -1.
template <class T>
using truth =
    std::conditional_t<sizeof(T) == 1, std::int8_t,
                       std::conditional_t<sizeof(T) == 2, std::int16_t,
                                          std::conditional_t<sizeof(T) == 4, std::int32_t, std::int64_t>>>;

/// The `vec` among the operands of an operator, of which the other is the same or a number.
template <class Left, class Right>
  requires((vector<Left> && (std::is_same_v<Left, Right> || std::is_arithmetic_v<Right>)) ||
           (std::is_arithmetic_v<Left> && vector<Right>))
using vector_among = std::conditional_t<vector<Left>, Left, Right>;

}  // namespace detail

template <class T, int Size>
class alignas(sizeof(T) * detail::stored_lanes(Size)) vec {
  static_assert(Size == 1 || Size == 2 || Size == 3 || Size == 4 || Size == 8 || Size == 16);

 public:
  using element_type = T;
  using value_type = T;

  vec() = default;
  DAGWRIGHT_KERNEL explicit constexpr vec(const T& value) { *this = value; }
  template <class... Parts>
    requires(sizeof...(Parts) > 1 && (detail::lanes<Parts> + ...) == Size)
  DAGWRIGHT_KERNEL constexpr vec(const Parts&... parts) {
    int filled = 0;
    (append(parts, filled), ...);
  }
  DAGWRIGHT_KERNEL constexpr vec& operator=(const T& value) {
    for (int index = 0; index < Size; ++index) values_[index] = value;
    return *this;
  }

  DAGWRIGHT_KERNEL static constexpr size_t size() noexcept { return Size; }
  DAGWRIGHT_KERNEL static constexpr size_t byte_size() noexcept { return sizeof(vec); }
  DAGWRIGHT_KERNEL static constexpr size_t get_count() { return size(); }
  DAGWRIGHT_KERNEL static constexpr size_t get_size() { return byte_size(); }

  DAGWRIGHT_KERNEL constexpr T& operator[](int index) { return values_[index]; }
  DAGWRIGHT_KERNEL constexpr const T& operator[](int index) const { return values_[index]; }
  DAGWRIGHT_KERNEL constexpr operator T() const
    requires(Size == 1)
  {
    return values_[0];
  }

#define DAGWRIGHT_LANE(name, index)                \
  DAGWRIGHT_KERNEL constexpr T& name()             \
    requires((index) < Size)                       \
  {                                                \
    return values_[index];                         \
  }                                                \
  DAGWRIGHT_KERNEL constexpr const T& name() const \
    requires((index) < Size)                       \
  {                                                \
    return values_[index];                         \
  }
  // clang-format off
  DAGWRIGHT_LANE(x, 0) DAGWRIGHT_LANE(y, 1) DAGWRIGHT_LANE(z, 2) DAGWRIGHT_LANE(w, 3)
  DAGWRIGHT_LANE(r, 0) DAGWRIGHT_LANE(g, 1) DAGWRIGHT_LANE(b, 2) DAGWRIGHT_LANE(a, 3)
  DAGWRIGHT_LANE(s0, 0) DAGWRIGHT_LANE(s1, 1) DAGWRIGHT_LANE(s2, 2) DAGWRIGHT_LANE(s3, 3)
  DAGWRIGHT_LANE(s4, 4) DAGWRIGHT_LANE(s5, 5) DAGWRIGHT_LANE(s6, 6) DAGWRIGHT_LANE(s7, 7)
  DAGWRIGHT_LANE(s8, 8) DAGWRIGHT_LANE(s9, 9) DAGWRIGHT_LANE(sA, 10) DAGWRIGHT_LANE(sB, 11)
  DAGWRIGHT_LANE(sC, 12) DAGWRIGHT_LANE(sD, 13) DAGWRIGHT_LANE(sE, 14) DAGWRIGHT_LANE(sF, 15)
#undef DAGWRIGHT_LANE

  template <class To>
  DAGWRIGHT_KERNEL vec<To, Size> convert() const {
    // clang-format on
    vec<To, Size> result;
    for (int index = 0; index < Size; ++index) result[index] = static_cast<To>(values_[index]);
    return result;
  }
  template <class To>
  DAGWRIGHT_KERNEL To as() const {
    return sycl::bit_cast<To>(*this);
  }

  /// The offset counts whole vectors.
  DAGWRIGHT_KERNEL void load(size_t offset, const T* from) {
    for (int index = 0; index < Size; ++index) values_[index] = from[offset * Size + index];
  }
  DAGWRIGHT_KERNEL void store(size_t offset, T* to) const {
    for (int index = 0; index < Size; ++index) to[offset * Size + index] = values_[index];
  }

 private:
  template <class Part>
  DAGWRIGHT_KERNEL constexpr void append(const Part& part, int& filled) {
    for (int index = 0; index < detail::lanes<Part>; ++index)
      values_[filled++] = static_cast<T>(detail::lane(part, index));
  }

  T values_[detail::stored_lanes(Size)]{};
};
template <class T, class... Others>
vec(T, Others...) -> vec<T, sizeof...(Others) + 1>;

// NOLINTBEGIN(bugprone-macro-parentheses)
#define DAGWRIGHT_LANEWISE(op, Element, sign)                                                             \
  template <class Left, class Right, class Vector = detail::vector_among<Left, Right>,                    \
            class T = detail::element_of<Vector>>                                                         \
  DAGWRIGHT_KERNEL constexpr vec<Element, detail::lanes<Vector>> operator op(const Left& left,            \
                                                                             const Right& right) {        \
    vec<Element, detail::lanes<Vector>> result;                                                           \
    for (int index = 0; index < detail::lanes<Vector>; ++index)                                           \
      result[index] = static_cast<Element>(                                                               \
          sign(static_cast<T>(detail::lane(left, index)) op static_cast<T>(detail::lane(right, index)))); \
    return result;                                                                                        \
  }
#define DAGWRIGHT_ARITHMETIC(op)                                                                       \
  DAGWRIGHT_LANEWISE(op, T, +)                                                                         \
  template <class T, int Size, class Right>                                                            \
  DAGWRIGHT_KERNEL constexpr vec<T, Size>& operator op## = (vec<T, Size> & left, const Right& right) { \
    return left = left op right;                                                                       \
  }
#define DAGWRIGHT_COMPARISON(op) DAGWRIGHT_LANEWISE(op, detail::truth<T>, -)
#define DAGWRIGHT_UNARY(op, result)                                        \
  template <class T, int Size>                                             \
  DAGWRIGHT_KERNEL constexpr auto operator op(const vec<T, Size>& value) { \
    return result;                                                         \
  }
#define DAGWRIGHT_STEP(op, step)                                                  \
  template <class T, int Size>                                                    \
  DAGWRIGHT_KERNEL constexpr vec<T, Size>& operator op(vec<T, Size>& value) {     \
    return value step 1;                                                          \
  }                                                                               \
  template <class T, int Size>                                                    \
  DAGWRIGHT_KERNEL constexpr vec<T, Size> operator op(vec<T, Size>& value, int) { \
    const vec<T, Size> old = value;                                               \
    value step 1;                                                                 \
    return old;                                                                   \
  }
#define DAGWRIGHT_NAMES(name, T) \
  using name##2 = vec<T, 2>;     \
  using name##3 = vec<T, 3>;     \
  using name##4 = vec<T, 4>;     \
  using name##8 = vec<T, 8>;     \
  using name##16 = vec<T, 16>;
// NOLINTEND(bugprone-macro-parentheses)

// clang-format off
DAGWRIGHT_ARITHMETIC(+) DAGWRIGHT_ARITHMETIC(-) DAGWRIGHT_ARITHMETIC(*) DAGWRIGHT_ARITHMETIC(/)
DAGWRIGHT_ARITHMETIC(%) DAGWRIGHT_ARITHMETIC(<<) DAGWRIGHT_ARITHMETIC(>>)
DAGWRIGHT_ARITHMETIC(&) DAGWRIGHT_ARITHMETIC(|) DAGWRIGHT_ARITHMETIC(^)
DAGWRIGHT_COMPARISON(==) DAGWRIGHT_COMPARISON(!=) DAGWRIGHT_COMPARISON(&&) DAGWRIGHT_COMPARISON(||)
DAGWRIGHT_COMPARISON(<) DAGWRIGHT_COMPARISON(>) DAGWRIGHT_COMPARISON(<=) DAGWRIGHT_COMPARISON(>=)
DAGWRIGHT_UNARY(+, value) DAGWRIGHT_UNARY(-, value * -1) DAGWRIGHT_UNARY(~, value ^ -1) DAGWRIGHT_UNARY(!, value == 0)
DAGWRIGHT_STEP(++, +=) DAGWRIGHT_STEP(--, -=)
DAGWRIGHT_NAMES(char, std::int8_t) DAGWRIGHT_NAMES(uchar, std::uint8_t)
DAGWRIGHT_NAMES(short, std::int16_t) DAGWRIGHT_NAMES(ushort, std::uint16_t)
DAGWRIGHT_NAMES(int, std::int32_t) DAGWRIGHT_NAMES(uint, std::uint32_t)
DAGWRIGHT_NAMES(long, std::int64_t) DAGWRIGHT_NAMES(ulong, std::uint64_t)
DAGWRIGHT_NAMES(float, float) DAGWRIGHT_NAMES(double, double)
#undef DAGWRIGHT_NAMES
#undef DAGWRIGHT_STEP
#undef DAGWRIGHT_UNARY
#undef DAGWRIGHT_COMPARISON
#undef DAGWRIGHT_ARITHMETIC
#undef DAGWRIGHT_LANEWISE

// The scalar names of SYCL 1.2.1.
using uchar = unsigned char;
// clang-format on
using ushort = unsigned short;
using uint = unsigned int;
using ulong = unsigned long;
using cl_char = std::int8_t;
using cl_uchar = std::uint8_t;
using cl_short = std::int16_t;
using cl_ushort = std::uint16_t;
using cl_int = std::int32_t;
using cl_uint = std::uint32_t;
using cl_long = std::int64_t;
using cl_ulong = std::uint64_t;
using cl_float = float;
using cl_double = double;

}  // namespace sycl
// NOLINTEND(readability-identifier-naming)
