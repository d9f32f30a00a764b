#pragma once

#include "sycl/kernel/elements.hpp"
#include "sycl/kernel/group.hpp"
#include "sycl/scheduling/buffer_state.hpp"

namespace sycl {

class handler;

namespace detail {

/// Returns the offset in the local memory of the command's work-groups.
unsigned reserve_local_memory(handler& group, size_t bytes, size_t alignment);

struct local_place {
  local_place() = default;
  explicit local_place(unsigned start) : offset(start), number(next_object_number()), settled(false) {}
  DAGWRIGHT_KERNEL local_place(const local_place& other)
      : offset(other.offset), number(other.number), settled(other.settled) {
#ifndef __CUDA_ARCH__
    if (!settled) [[unlikely]]
      settled = capture_local_memory();
#endif
  }
  local_place& operator=(const local_place&) = default;

  DAGWRIGHT_KERNEL void* address() const { return local_memory() + offset; }

  unsigned offset = 0;
  unsigned number = 0;
  bool settled = true;  ///< The runtime need not hear of a copy.
};

template <class T, int Dimensions, class Reference>
class local_elements
    : public elements<T, Dimensions, local_place, Reference>,
      public with_properties<local_elements<T, Dimensions, Reference>, property_of::accessor> {
  using base = elements<T, Dimensions, local_place, Reference>;

 public:
  template <access::decorated IsDecorated>
  using accessor_ptr = local_ptr<T, IsDecorated>;

  local_elements() = default;
  local_elements(handler& group, const property_list& /*list*/ = {})
    requires(Dimensions == 0)
      : base(reserve(1, group), 1, 1, {}) {}
  local_elements(range<base::rank> extent, handler& group, const property_list& /*list*/ = {})
    requires(Dimensions > 0)
      : base(reserve(extent, group), extent, extent, {}) {}
  template <class Other>
    requires(std::is_same_v<const Other, T> && !std::is_const_v<Other>)
  DAGWRIGHT_KERNEL local_elements(const local_elements<Other, Dimensions, Other&>& other) : base(other) {}

  DAGWRIGHT_KERNEL local_ptr<T> get_pointer() const noexcept { return this->data(); }
  template <access::decorated IsDecorated>
  DAGWRIGHT_KERNEL accessor_ptr<IsDecorated> get_multi_ptr() const noexcept {
    return this->data();
  }

  property_list properties(internal /*key*/) const { return {}; }

 private:
  static local_place reserve(range<base::rank> extent, handler& group) {
    return local_place(reserve_local_memory(group, bytes_of(&extent[0], base::rank, sizeof(T)), alignof(T)));
  }
};

}  // namespace detail

template <class T, int Dimensions = 1>
class local_accessor : public detail::local_elements<T, Dimensions, T&> {
 public:
  using detail::local_elements<T, Dimensions, T&>::local_elements;
  DAGWRIGHT_ASSIGN_ELEMENT(local_accessor)  // NOLINT(misc-unconventional-assign-operator)
};

}  // namespace sycl
