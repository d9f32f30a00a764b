#pragma once

#include "sycl/kernel/vocabulary.hpp"

namespace sycl {

DAGWRIGHT_KERNEL inline void atomic_fence(memory_order order, [[maybe_unused]] memory_scope scope) {
  if (order == memory_order::relaxed) return;
#ifdef __CUDA_ARCH__
  scope == memory_scope::system   ? __threadfence_system()
  : scope == memory_scope::device ? __threadfence()
                                  : __threadfence_block();
#elif defined(__SANITIZE_THREAD__)
  // ThreadSanitizer refuses fences, and this is one on the processors that it runs on.
  int nothing = 0;
  __atomic_fetch_add(&nothing, 0, __ATOMIC_SEQ_CST);
#else
  __atomic_thread_fence(__ATOMIC_SEQ_CST);
#endif
}

namespace detail {

/// The few operations that the host and the GPU each do in their own way. On the host all are sequentially
/// consistent, unless they are relaxed; on the GPU they are relaxed between fences.
template <class T>
struct atomic_cell {
  static_assert(sizeof(T) == 4 || sizeof(T) == 8,
                "an atomic type has 32 or 64 bits");  // NOLINT(bugprone-sizeof-expression)

  T* address;
  memory_order order;
  memory_scope scope;

#ifdef __CUDA_ARCH__
  using bits = std::conditional_t<sizeof(T) == 4, unsigned, unsigned long long>;

  template <class Operation>
  __device__ auto fenced(const Operation& operation) const {
    atomic_fence(order, scope);
    const auto result = operation(reinterpret_cast<bits*>(address));
    atomic_fence(order, scope);
    return result;
  }
  __device__ bool is_wide() const { return scope == memory_scope::system; }

  __device__ T load() const {
    return sycl::bit_cast<T>(fenced([](bits* at) { return *static_cast<volatile bits*>(at); }));
  }
  __device__ T exchange(T value) const {
    const bits wanted = sycl::bit_cast<bits>(value);
    return sycl::bit_cast<T>(
        fenced([&](bits* at) { return is_wide() ? atomicExch_system(at, wanted) : atomicExch(at, wanted); }));
  }
  __device__ void store(T value) const { exchange(value); }
  __device__ bool compare_exchange(T& expected, T value) const {
    const bits old = sycl::bit_cast<bits>(expected);
    const bits wanted = sycl::bit_cast<bits>(value);
    const bits seen = fenced(
        [&](bits* at) { return is_wide() ? atomicCAS_system(at, old, wanted) : atomicCAS(at, old, wanted); });
    expected = sycl::bit_cast<T>(seen);
    return seen == old;
  }
  __device__ T add(T value) const {
    using number = std::conditional_t<std::is_floating_point_v<T>, T, bits>;
    return static_cast<T>(fenced([&](bits* at) {
      auto* const sum = reinterpret_cast<number*>(at);
      return is_wide() ? atomicAdd_system(sum, static_cast<number>(value))
                       : atomicAdd(sum, static_cast<number>(value));
    }));
  }
#else
  DAGWRIGHT_KERNEL int host_order() const {
    return order == memory_order::relaxed ? __ATOMIC_RELAXED : __ATOMIC_SEQ_CST;
  }

  DAGWRIGHT_KERNEL T load() const {
    T value;
    __atomic_load(address, &value, host_order());
    return value;
  }
  DAGWRIGHT_KERNEL void store(T value) const { __atomic_store(address, &value, host_order()); }
  DAGWRIGHT_KERNEL T exchange(T value) const {
    T old;
    __atomic_exchange(address, &value, &old, host_order());
    return old;
  }
  DAGWRIGHT_KERNEL bool compare_exchange(T& expected, T value) const {
    return __atomic_compare_exchange(address, &expected, &value, false, host_order(), host_order());
  }
  DAGWRIGHT_KERNEL T add(T value) const {
    if constexpr (std::is_integral_v<T>) {
      return __atomic_fetch_add(address, value, host_order());
    } else {
      return update([&](T old) { return old + value; });
    }
  }
#endif

  /// Returns the old value. A relaxed update that would change nothing writes nothing.
  template <class Change>
  DAGWRIGHT_KERNEL T update(const Change& change) const {
    for (T old = load();;) {
      const T wanted = change(old);
      if ((order == memory_order::relaxed && wanted == old) || compare_exchange(old, wanted)) return old;
    }
  }
};

}  // namespace detail
}  // namespace sycl
