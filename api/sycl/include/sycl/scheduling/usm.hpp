#pragma once

#include "sycl/scheduling/queue.hpp"

namespace sycl {

namespace usm {
enum class alloc : std::uint8_t { host, device, shared, unknown };
}

namespace detail {

/// Null if it fails. An alignment of 0 is the default.
void* allocate(size_t count, size_t element_bytes, size_t alignment, usm::alloc kind,
               const context& owner) noexcept;

/// One allocation function serves bytes and elements.
template <class T>
T* allocate(size_t count, size_t alignment, usm::alloc kind, const context& owner) noexcept {
  using element = std::conditional_t<std::is_void_v<T>, char, T>;
  const bool is_valid = (alignment & (alignment - 1)) == 0;
  return static_cast<T*>(allocate(count, sizeof(element),
                                  is_valid && alignment < alignof(element) ? alignof(element) : alignment,
                                  kind, owner));
}

inline context context_of(const queue& owner) { return owner.get_context(); }
inline context context_of(context owner) { return owner; }

}  // namespace detail

// NOLINTBEGIN(bugprone-macro-parentheses)
#define DAGWRIGHT_ALLOCATORS(suffix, which, ...)                                                     \
  template <class T = void>                                                                          \
  T* malloc##suffix(size_t count, __VA_ARGS__, const property_list& = {}) {                          \
    return detail::allocate<T>(count, 0, which, detail::context_of(owner));                          \
  }                                                                                                  \
  template <class T = void>                                                                          \
  T* aligned_alloc##suffix(size_t alignment, size_t count, __VA_ARGS__, const property_list& = {}) { \
    return detail::allocate<T>(count, alignment, which, detail::context_of(owner));                  \
  }
// NOLINTEND(bugprone-macro-parentheses)
DAGWRIGHT_ALLOCATORS(_device, usm::alloc::device, const queue& owner)
DAGWRIGHT_ALLOCATORS(_device, usm::alloc::device, const device&, const context& owner)
DAGWRIGHT_ALLOCATORS(_shared, usm::alloc::shared, const queue& owner)
DAGWRIGHT_ALLOCATORS(_shared, usm::alloc::shared, const device&, const context& owner)
DAGWRIGHT_ALLOCATORS(_host, usm::alloc::host, const queue& owner)
DAGWRIGHT_ALLOCATORS(_host, usm::alloc::host, const context& owner)
DAGWRIGHT_ALLOCATORS(, kind, const queue& owner, usm::alloc kind)
DAGWRIGHT_ALLOCATORS(, kind, const device&, const context& owner, usm::alloc kind)
#undef DAGWRIGHT_ALLOCATORS

void free(void* memory, const context& owner);
void free(void* memory, const queue& owner);

usm::alloc get_pointer_type(const void* memory, const context& owner);
device get_pointer_device(const void* memory, const context& owner);

template <class T, usm::alloc Kind, size_t Alignment = 0>
class usm_allocator {
  static_assert(Kind == usm::alloc::host || Kind == usm::alloc::shared,
                "a container constructs its elements on the host, which cannot reach device memory");

 public:
  using value_type = T;
  using propagate_on_container_copy_assignment = std::true_type;
  using propagate_on_container_move_assignment = std::true_type;
  using propagate_on_container_swap = std::true_type;
  template <class Other>
  struct rebind {
    using other = usm_allocator<Other, Kind, Alignment>;
  };

  usm_allocator(context owner, const device& /*chosen*/, const property_list& /*list*/ = {})
      : context_(std::move(owner)) {}
  usm_allocator(const queue& owner, const property_list& /*list*/ = {}) : context_(owner.get_context()) {}
  template <class Other>
  usm_allocator(const usm_allocator<Other, Kind, Alignment>& other) noexcept : context_(other.context_) {}
  /// An allocator that has been moved from must still work.
  usm_allocator(const usm_allocator&) = default;
  usm_allocator& operator=(const usm_allocator&) = default;

  T* allocate(size_t count) {
    T* const memory = detail::allocate<T>(count, Alignment, Kind, context_);
    if (memory == nullptr && count != 0)
      detail::fail(errc::memory_allocation, "a usm_allocator is out of memory");
    return memory;
  }
  void deallocate(T* memory, size_t /*count*/) { free(memory, context_); }

  template <class Other, usm::alloc OtherKind, size_t OtherAlignment>
  bool operator==(const usm_allocator<Other, OtherKind, OtherAlignment>& other) const {
    return Kind == OtherKind && Alignment == OtherAlignment && context_ == other.context_;
  }

 private:
  template <class, usm::alloc, size_t>
  friend class usm_allocator;

  context context_;
};

}  // namespace sycl
