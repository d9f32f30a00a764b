#pragma once

#include "sycl/kernel/range.hpp"

namespace sycl {

template <int Dimensions = 1, bool WithOffset = true>
class item {
 public:
  static constexpr int dimensions = Dimensions;

  DAGWRIGHT_KERNEL constexpr item(detail::internal /*key*/, const id<Dimensions>& index,
                                  const range<Dimensions>& extent, const id<Dimensions>& offset = {})
      : index_(index), extent_(extent), offset_(offset) {}

  DAGWRIGHT_KERNEL constexpr id<Dimensions> get_id() const noexcept { return index_ + offset_; }
  DAGWRIGHT_KERNEL size_t get_id(int dimension) const noexcept { return get_id()[dimension]; }
  DAGWRIGHT_KERNEL size_t operator[](int dimension) const noexcept { return get_id()[dimension]; }
  DAGWRIGHT_KERNEL range<Dimensions> get_range() const noexcept { return extent_; }
  DAGWRIGHT_KERNEL size_t get_range(int dimension) const noexcept { return extent_[dimension]; }
  DAGWRIGHT_KERNEL id<Dimensions> get_offset() const noexcept { return offset_; }
  DAGWRIGHT_KERNEL size_t get_linear_id() const noexcept { return detail::linear(index_, extent_); }

  DAGWRIGHT_KERNEL operator item<Dimensions, !WithOffset>() const noexcept {
    return {{}, index_, extent_, offset_};
  }
  DAGWRIGHT_KERNEL operator size_t() const noexcept
    requires(Dimensions == 1)
  {
    return get_id(0);
  }

  bool operator==(const item&) const = default;

 private:
  id<Dimensions> index_;  ///< Without the offset.
  range<Dimensions> extent_;
  id<Dimensions> offset_;
};

/// A work-item of `parallel_for_work_item`. A logical range wraps round the physical one.
template <int Dimensions>
class h_item {
  using part = item<Dimensions, false>;

 public:
  static constexpr int dimensions = Dimensions;

  DAGWRIGHT_KERNEL h_item(detail::internal /*key*/, const part& global, const part& logical,
                          const part& physical)
      : global_(global), logical_(logical), physical_(physical) {}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define DAGWRIGHT_VIEW(name, member)                                                                    \
  DAGWRIGHT_KERNEL part get_##name() const noexcept { return member; }                                  \
  DAGWRIGHT_KERNEL range<Dimensions> get_##name##_range() const noexcept { return member.get_range(); } \
  DAGWRIGHT_KERNEL size_t get_##name##_range(int dimension) const noexcept {                            \
    return member.get_range(dimension);                                                                 \
  }                                                                                                     \
  DAGWRIGHT_KERNEL id<Dimensions> get_##name##_id() const noexcept { return member.get_id(); }          \
  DAGWRIGHT_KERNEL size_t get_##name##_id(int dimension) const noexcept { return member.get_id(dimension); }
  // NOLINTEND(bugprone-macro-parentheses)
  DAGWRIGHT_VIEW(global, global_)
  DAGWRIGHT_VIEW(local, logical_)
  DAGWRIGHT_VIEW(logical_local, logical_)
  DAGWRIGHT_VIEW(physical_local, physical_)
#undef DAGWRIGHT_VIEW

  bool operator==(const h_item&) const = default;

 private:
  part global_;
  part logical_;
  part physical_;
};

}  // namespace sycl
