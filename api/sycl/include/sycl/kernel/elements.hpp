#pragma once

#include <memory>

#include "sycl/kernel/atomic.hpp"
#include "sycl/kernel/item.hpp"

namespace sycl::detail {

template <int Dimensions>
constexpr bool lies_within(const range<Dimensions>& whole, const id<Dimensions>& offset,
                           const range<Dimensions>& part) {
  for (int dimension = 0; dimension < Dimensions; ++dimension) {
    if (part[dimension] > whole[dimension] || offset[dimension] > whole[dimension] - part[dimension])
      return false;
  }
  return true;
}

template <int Dimensions>
constexpr bool is_contiguous(const range<Dimensions>& whole, const range<Dimensions>& part) {
  for (int dimension = 1, rows = 0; dimension < Dimensions; ++dimension) {
    rows |= part[dimension - 1] > 1;
    if (rows != 0 && part[dimension] != whole[dimension]) return part.size() == 0;
  }
  return true;
}

/// Goes through a box of a larger array, row by row.
template <class Value, int Dimensions>
class box_iterator {
 public:
  using iterator_category = std::random_access_iterator_tag;
  using value_type = std::remove_const_t<Value>;
  using difference_type = std::ptrdiff_t;
  using pointer = Value*;
  using reference = Value&;

  box_iterator() = default;
  DAGWRIGHT_KERNEL box_iterator(Value* corner, const range<Dimensions>& whole, const range<Dimensions>& box,
                                difference_type position = 0)
      : corner_(corner), whole_(whole), box_(box), position_(position) {}
  template <class Other>
    requires std::is_same_v<const Other, Value>
  DAGWRIGHT_KERNEL box_iterator(const box_iterator<Other, Dimensions>& other)
      : box_iterator(other.corner_, other.whole_, other.box_, other.position_) {}

  DAGWRIGHT_KERNEL reference operator[](difference_type count) const {
    return corner_[linear(unlinear(position_ + count, box_), whole_)];
  }
  DAGWRIGHT_KERNEL reference operator*() const { return (*this)[0]; }
  DAGWRIGHT_KERNEL pointer operator->() const { return &**this; }

  DAGWRIGHT_KERNEL box_iterator operator+(difference_type count) const {
    return {corner_, whole_, box_, position_ + count};
  }
  DAGWRIGHT_KERNEL friend box_iterator operator+(difference_type count, const box_iterator& start) {
    return start + count;
  }
  DAGWRIGHT_KERNEL box_iterator operator-(difference_type count) const { return *this + -count; }
  DAGWRIGHT_KERNEL box_iterator& operator+=(difference_type count) { return *this = *this + count; }
  DAGWRIGHT_KERNEL box_iterator& operator-=(difference_type count) { return *this += -count; }
  DAGWRIGHT_KERNEL box_iterator& operator++() { return *this += 1; }
  DAGWRIGHT_KERNEL box_iterator& operator--() { return *this -= 1; }
  DAGWRIGHT_KERNEL box_iterator operator++(int) { return ++*this - 1; }
  DAGWRIGHT_KERNEL box_iterator operator--(int) { return --*this + 1; }

// NOLINTBEGIN(bugprone-macro-parentheses)
#define DAGWRIGHT_BY_POSITION(op)                                                                 \
  DAGWRIGHT_KERNEL friend auto operator op(const box_iterator& left, const box_iterator& right) { \
    return left.position_ op right.position_;                                                     \
  }
  // NOLINTEND(bugprone-macro-parentheses)
  // clang-format off
  DAGWRIGHT_BY_POSITION(-) DAGWRIGHT_BY_POSITION(==) DAGWRIGHT_BY_POSITION(!=)
  DAGWRIGHT_BY_POSITION(<) DAGWRIGHT_BY_POSITION(>) DAGWRIGHT_BY_POSITION(<=) DAGWRIGHT_BY_POSITION(>=)
#undef DAGWRIGHT_BY_POSITION

 private:
     // clang-format on
     template <class, int>
     friend class box_iterator;

  Value* corner_ = nullptr;
  range<Dimensions> whole_;
  range<Dimensions> box_;
  difference_type position_ = 0;
};

/// What `array[i]` gives while it still needs `Missing` more subscripts.
template <class Value, class Reference, int Missing>
struct subscripted {
  DAGWRIGHT_KERNEL decltype(auto) operator[](size_t index) const {
    if constexpr (Missing == 1) {
      return static_cast<Reference>(start[index]);
    } else {
      return subscripted<Value, Reference, 1>{start + index * row_length, 0};
    }
  }

  Value* start;
  size_t row_length;
};

/// The elements that an accessor of any kind shows: a box of an array that `Place::address()` finds.
/// `Reference` is what a subscript gives.
template <class Value, int Dimensions, class Place, class Reference = Value&>
class elements {
 protected:
  static constexpr int rank = Dimensions + static_cast<int>(Dimensions == 0);
  template <class T>
  using iterator_of = std::conditional_t<rank == 1, T*, box_iterator<T, rank>>;

 public:
  using value_type = Value;
  using reference = Value&;
  using const_reference = const Value&;
  using iterator = iterator_of<Value>;
  using const_iterator = iterator_of<const Value>;
  using reverse_iterator = std::reverse_iterator<iterator>;
  using const_reverse_iterator = std::reverse_iterator<const_iterator>;
  using difference_type = std::ptrdiff_t;
  using size_type = size_t;

  DAGWRIGHT_KERNEL size_type size() const noexcept { return box_.size(); }
  DAGWRIGHT_KERNEL size_type byte_size() const noexcept { return size() * sizeof(Value); }
  DAGWRIGHT_KERNEL size_type max_size() const noexcept { return PTRDIFF_MAX / sizeof(Value); }
  DAGWRIGHT_KERNEL bool empty() const noexcept { return size() == 0; }
  DAGWRIGHT_KERNEL size_t get_count() const { return size(); }
  DAGWRIGHT_KERNEL size_t get_size() const { return byte_size(); }
  DAGWRIGHT_KERNEL range<rank> get_range() const { return box_; }
  DAGWRIGHT_KERNEL id<rank> get_offset() const { return offset_; }

  DAGWRIGHT_KERNEL operator Reference() const
    requires(Dimensions == 0)
  {
    return static_cast<Reference>(*corner());
  }
  DAGWRIGHT_KERNEL Reference operator[](const id<rank>& index) const
    requires(Dimensions > 0)
  {
    return static_cast<Reference>(corner()[linear(index, whole_)]);
  }
  template <bool WithOffset>
  DAGWRIGHT_KERNEL Reference operator[](const item<rank, WithOffset>& index) const
    requires(Dimensions > 0)
  {
    return (*this)[index.get_id()];
  }
  DAGWRIGHT_KERNEL decltype(auto) operator[](size_t index) const
    requires(Dimensions > 0)
  {
    if constexpr (rank == 1) {
      return static_cast<Reference>(corner()[index]);
    } else {
      id<rank> first;
      first[0] = index;
      return subscripted<Value, Reference, rank - 1>{corner() + linear(first, whole_), whole_[rank - 1]};
    }
  }

  DAGWRIGHT_KERNEL iterator begin() const noexcept {
    if constexpr (rank == 1) {
      return corner();
    } else {
      return {corner(), whole_, box_};
    }
  }
  DAGWRIGHT_KERNEL iterator end() const noexcept { return begin() + static_cast<difference_type>(size()); }
  DAGWRIGHT_KERNEL const_iterator cbegin() const noexcept { return begin(); }
  DAGWRIGHT_KERNEL const_iterator cend() const noexcept { return end(); }
  reverse_iterator rbegin() const noexcept { return reverse_iterator(end()); }
  reverse_iterator rend() const noexcept { return reverse_iterator(begin()); }
  const_reverse_iterator crbegin() const noexcept { return const_reverse_iterator(cend()); }
  const_reverse_iterator crend() const noexcept { return const_reverse_iterator(cbegin()); }

  void swap(elements& other) noexcept { std::swap(*this, other); }

  size_t identity(internal /*key*/) const { return place_.number; }

  elements() = default;

 protected:
  template <class, int, class, class>
  friend class elements;

  // NOLINTNEXTLINE(modernize-pass-by-value): most places cannot be moved.
  elements(const Place& place, const range<rank>& whole, const range<rank>& box, const id<rank>& offset)
      : place_(place), whole_(whole), box_(box), offset_(offset) {}
  template <class Other, class OtherReference>
  DAGWRIGHT_KERNEL explicit elements(const elements<Other, Dimensions, Place, OtherReference>& other)
      : place_(other.place_), whole_(other.whole_), box_(other.box_), offset_(other.offset_) {}

  /// The start of the whole array.
  DAGWRIGHT_KERNEL Value* data() const { return static_cast<Value*>(place_.address()); }
  DAGWRIGHT_KERNEL Value* corner() const { return data() + linear(offset_, whole_); }

  Place place_;
  range<rank> whole_;
  range<rank> box_;
  id<rank> offset_;
};

}  // namespace sycl::detail

// NOLINTBEGIN(bugprone-macro-parentheses)
/// In an accessor's class: assigning to one of no dimensions assigns to its element.
#define DAGWRIGHT_ASSIGN_ELEMENT(name)                                              \
  DAGWRIGHT_KERNEL const name& operator=(const std::remove_const_t<T>& value) const \
    requires(Dimensions == 0 && !std::is_const_v<typename name::value_type>)        \
  {                                                                                 \
    *this->corner() = value;                                                        \
    return *this;                                                                   \
  }
// NOLINTEND(bugprone-macro-parentheses)
