#pragma once

#include "sycl/kernel/vocabulary.hpp"

namespace sycl {

template <int Dimensions, bool WithOffset>
class item;

namespace detail {

/// What `range` and `id` have in common.
template <int Dimensions>
class coordinates {
  static_assert(Dimensions >= 1 && Dimensions <= 3);

 public:
  static constexpr int dimensions = Dimensions;

  coordinates() = default;
  DAGWRIGHT_KERNEL constexpr coordinates(size_t first)
    requires(Dimensions == 1)
      : values_{first} {}
  DAGWRIGHT_KERNEL constexpr coordinates(size_t first, size_t second)
    requires(Dimensions == 2)
      : values_{first, second} {}
  DAGWRIGHT_KERNEL constexpr coordinates(size_t first, size_t second, size_t third)
    requires(Dimensions == 3)
      : values_{first, second, third} {}

  DAGWRIGHT_KERNEL constexpr size_t get(int dimension) const noexcept { return values_[dimension]; }
  DAGWRIGHT_KERNEL constexpr size_t operator[](int dimension) const noexcept { return values_[dimension]; }
  DAGWRIGHT_KERNEL constexpr size_t& operator[](int dimension) noexcept { return values_[dimension]; }

 private:
  size_t values_[Dimensions]{};
};

}  // namespace detail

template <int Dimensions = 1>
class range : public detail::coordinates<Dimensions> {
 public:
  using detail::coordinates<Dimensions>::coordinates;

  DAGWRIGHT_KERNEL constexpr size_t size() const noexcept {
    size_t product = 1;
    for (int dimension = 0; dimension < Dimensions; ++dimension) product *= this->get(dimension);
    return product;
  }
};
range(size_t) -> range<1>;
range(size_t, size_t) -> range<2>;
range(size_t, size_t, size_t) -> range<3>;

template <int Dimensions = 1>
class id : public detail::coordinates<Dimensions> {
 public:
  using detail::coordinates<Dimensions>::coordinates;
  id() = default;
  DAGWRIGHT_KERNEL constexpr id(const range<Dimensions>& extent) : detail::coordinates<Dimensions>(extent) {}
  template <bool WithOffset>
  DAGWRIGHT_KERNEL constexpr id(const item<Dimensions, WithOffset>& work_item) : id(work_item.get_id()) {}

  DAGWRIGHT_KERNEL constexpr operator size_t() const noexcept
    requires(Dimensions == 1)
  {
    return this->get(0);
  }
};
id(size_t) -> id<1>;
id(size_t, size_t) -> id<2>;
id(size_t, size_t, size_t) -> id<3>;

namespace detail {

template <class T>
inline constexpr bool is_coordinates = false;
template <int Dimensions>
inline constexpr bool is_coordinates<range<Dimensions>> = true;
template <int Dimensions>
inline constexpr bool is_coordinates<id<Dimensions>> = true;

template <class T>
concept whole_number = std::is_integral_v<T> || std::is_enum_v<T>;

/// `type` is what an operator gives for these operands, and is absent if there is none. The operators take
/// their operands exactly, or they would be ambiguous with the built-in ones on an `id<1>`.
template <class Left, class Right>
struct mixed {};
template <class Left, class Right>
  requires(is_coordinates<Left> && (whole_number<Right> || std::is_same_v<Left, Right>))
struct mixed<Left, Right> {
  using type = Left;
};
template <whole_number Left, class Right>
  requires is_coordinates<Right>
struct mixed<Left, Right> {
  using type = Right;
};
template <int Dimensions>
struct mixed<id<Dimensions>, range<Dimensions>> : std::type_identity<id<Dimensions>> {};
template <int Dimensions>
struct mixed<range<Dimensions>, id<Dimensions>> : std::type_identity<id<Dimensions>> {};
template <int Dimensions, bool WithOffset>
struct mixed<id<Dimensions>, item<Dimensions, WithOffset>> : std::type_identity<id<Dimensions>> {};
template <int Dimensions, bool WithOffset>
struct mixed<item<Dimensions, WithOffset>, id<Dimensions>> : std::type_identity<id<Dimensions>> {};

template <class Operand>
DAGWRIGHT_KERNEL constexpr size_t coordinate(const Operand& operand, [[maybe_unused]] int dimension) {
  if constexpr (whole_number<Operand>) {
    return static_cast<size_t>(operand);
  } else {
    return operand[dimension];
  }
}

template <int Dimensions>
DAGWRIGHT_KERNEL constexpr size_t linear(const id<Dimensions>& index, const range<Dimensions>& extent) {
  size_t position = index[0];
  for (int dimension = 1; dimension < Dimensions; ++dimension)
    position = position * extent[dimension] + index[dimension];
  return position;
}

template <int Dimensions>
DAGWRIGHT_KERNEL constexpr id<Dimensions> unlinear(size_t position, const range<Dimensions>& extent) {
  id<Dimensions> index;
  for (int dimension = Dimensions - 1; dimension > 0; --dimension) {
    index[dimension] = position % extent[dimension];
    position /= extent[dimension];
  }
  index[0] = position;
  return index;
}

/// Visits the positions from `first` up to `last`, with rows as plain loops that a compiler can vectorise.
template <int Dimensions, class Visit>
DAGWRIGHT_KERNEL void for_each_index(const range<Dimensions>& extent, size_t first, size_t last,
                                     const Visit& visit) {
  constexpr int innermost = Dimensions - 1;
  while (first < last) {
    id<Dimensions> index = unlinear(first, extent);
    const size_t begin = index[innermost];
    const size_t end = extent[innermost] - begin < last - first ? extent[innermost] : begin + (last - first);
    for (size_t column = begin; column < end; ++column) {
      index[innermost] = column;
      visit(index);
    }
    first += end - begin;
  }
}

}  // namespace detail

// NOLINTBEGIN(bugprone-macro-parentheses)
#define DAGWRIGHT_ELEMENTWISE(op)                                                                      \
  template <class Left, class Right, class Result = typename detail::mixed<Left, Right>::type>         \
  DAGWRIGHT_KERNEL constexpr Result operator op(const Left& left, const Right& right) noexcept {       \
    Result result;                                                                                     \
    for (int dimension = 0; dimension < Result::dimensions; ++dimension)                               \
      result[dimension] = detail::coordinate(left, dimension) op detail::coordinate(right, dimension); \
    return result;                                                                                     \
  }
#define DAGWRIGHT_ASSIGNABLE(op)                                                                \
  DAGWRIGHT_ELEMENTWISE(op)                                                                     \
  template <class Left, class Right>                                                            \
    requires std::is_same_v<Left, typename detail::mixed<Left, Right>::type>                    \
  DAGWRIGHT_KERNEL constexpr Left& operator op## = (Left & left, const Right& right) noexcept { \
    return left = left op right;                                                                \
  }
#define DAGWRIGHT_STEP(sign, twice)                                     \
  template <class T>                                                    \
    requires detail::is_coordinates<T>                                  \
  DAGWRIGHT_KERNEL constexpr T operator sign(const T& value) noexcept { \
    return 0 sign value;                                                \
  }                                                                     \
  template <class T>                                                    \
    requires detail::is_coordinates<T>                                  \
  DAGWRIGHT_KERNEL constexpr T& operator twice(T& value) noexcept {     \
    return value = value sign 1;                                        \
  }                                                                     \
  template <class T>                                                    \
    requires detail::is_coordinates<T>                                  \
  DAGWRIGHT_KERNEL constexpr T operator twice(T& value, int) noexcept { \
    return twice value - (0 sign 1);                                    \
  }
// NOLINTEND(bugprone-macro-parentheses)

// clang-format off
DAGWRIGHT_ASSIGNABLE(+) DAGWRIGHT_ASSIGNABLE(-) DAGWRIGHT_ASSIGNABLE(*) DAGWRIGHT_ASSIGNABLE(/)
DAGWRIGHT_ASSIGNABLE(%) DAGWRIGHT_ASSIGNABLE(<<) DAGWRIGHT_ASSIGNABLE(>>)
DAGWRIGHT_ASSIGNABLE(&) DAGWRIGHT_ASSIGNABLE(|) DAGWRIGHT_ASSIGNABLE(^)
DAGWRIGHT_ELEMENTWISE(&&) DAGWRIGHT_ELEMENTWISE(||)
DAGWRIGHT_ELEMENTWISE(<) DAGWRIGHT_ELEMENTWISE(>) DAGWRIGHT_ELEMENTWISE(<=) DAGWRIGHT_ELEMENTWISE(>=)
DAGWRIGHT_STEP(+, ++) DAGWRIGHT_STEP(-, --)
#undef DAGWRIGHT_STEP
#undef DAGWRIGHT_ASSIGNABLE
#undef DAGWRIGHT_ELEMENTWISE

template <class Left, class Right, class Result = detail::mixed<Left, Right>::type>
DAGWRIGHT_KERNEL constexpr bool operator==(const Left& left, const Right& right) noexcept {
  // clang-format on
  for (int dimension = 0; dimension < Result::dimensions; ++dimension) {
    if (detail::coordinate(left, dimension) != detail::coordinate(right, dimension)) return false;
  }
  return true;
}

template <class Left, class Right, class = detail::mixed<Left, Right>::type>
DAGWRIGHT_KERNEL constexpr bool operator!=(const Left& left, const Right& right) noexcept {
  return !sycl::operator==(left, right);
}

template <int Dimensions = 1>
class nd_range {
 public:
  static constexpr int dimensions = Dimensions;

  DAGWRIGHT_KERNEL constexpr nd_range(range<Dimensions> global, range<Dimensions> local,
                                      id<Dimensions> offset = {})
      : global_(global), local_(local), offset_(offset) {}

  DAGWRIGHT_KERNEL range<Dimensions> get_global_range() const noexcept { return global_; }
  DAGWRIGHT_KERNEL range<Dimensions> get_local_range() const noexcept { return local_; }
  DAGWRIGHT_KERNEL range<Dimensions> get_group_range() const noexcept { return global_ / local_; }
  DAGWRIGHT_KERNEL id<Dimensions> get_offset() const noexcept { return offset_; }

  bool operator==(const nd_range&) const = default;

 private:
  range<Dimensions> global_;
  range<Dimensions> local_;
  id<Dimensions> offset_;
};
nd_range(size_t, size_t) -> nd_range<1>;

}  // namespace sycl
