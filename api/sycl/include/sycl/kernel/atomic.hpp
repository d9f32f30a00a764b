#pragma once

#include "sycl/kernel/atomic_operations.hpp"
#include "sycl/kernel/multi_ptr.hpp"

namespace sycl {

template <class T, memory_order DefaultOrder, memory_scope DefaultScope,
          access::address_space AddressSpace = access::address_space::generic_space>
class atomic_ref {
  static constexpr bool is_integer = std::is_integral_v<T>;
  static constexpr bool is_pointer = std::is_pointer_v<T>;
  static_assert(std::is_arithmetic_v<T> || is_pointer);

 public:
  using value_type = T;
  using difference_type = std::conditional_t<is_pointer, std::ptrdiff_t, T>;
  static constexpr size_t required_alignment = sizeof(T);  // NOLINT(bugprone-sizeof-expression)
  static constexpr bool is_always_lock_free = true;
  static constexpr memory_order default_read_order =
      DefaultOrder == memory_order::acq_rel ? memory_order::acquire : DefaultOrder;
  static constexpr memory_order default_write_order =
      DefaultOrder == memory_order::acq_rel ? memory_order::release : DefaultOrder;
  static constexpr memory_order default_read_modify_write_order = DefaultOrder;
  static constexpr memory_scope default_scope = DefaultScope;

  DAGWRIGHT_KERNEL explicit atomic_ref(T& object) : address_(&object) {}
  atomic_ref(const atomic_ref&) = default;
  atomic_ref& operator=(const atomic_ref&) = delete;

  DAGWRIGHT_KERNEL bool is_lock_free() const noexcept { return true; }

  DAGWRIGHT_KERNEL T load(memory_order order = default_read_order,
                          memory_scope scope = DefaultScope) const noexcept {
    return cell(order, scope).load();
  }
  DAGWRIGHT_KERNEL void store(T value, memory_order order = default_write_order,
                              memory_scope scope = DefaultScope) const noexcept {
    cell(order, scope).store(value);
  }
  DAGWRIGHT_KERNEL T exchange(T value, memory_order order = DefaultOrder,
                              memory_scope scope = DefaultScope) const noexcept {
    return cell(order, scope).exchange(value);
  }
  DAGWRIGHT_KERNEL operator T() const noexcept { return load(); }
  DAGWRIGHT_KERNEL T operator=(T value) const noexcept {  // NOLINT(misc-unconventional-assign-operator)
    store(value);
    return value;
  }

// NOLINTBEGIN(bugprone-macro-parentheses)
#define DAGWRIGHT_COMPARE_EXCHANGE(name)                                                       \
  DAGWRIGHT_KERNEL bool name(T& expected, T value, memory_order success, memory_order failure, \
                             memory_scope scope = DefaultScope) const noexcept {               \
    return name(expected, value, success > failure ? success : failure, scope);                \
  }                                                                                            \
  DAGWRIGHT_KERNEL bool name(T& expected, T value, memory_order order = DefaultOrder,          \
                             memory_scope scope = DefaultScope) const noexcept {               \
    return cell(order, scope).compare_exchange(expected, value);                               \
  }
#define DAGWRIGHT_FETCH(name, condition, result)                                    \
  DAGWRIGHT_KERNEL T fetch_##name(T operand, memory_order order = DefaultOrder,     \
                                  memory_scope scope = DefaultScope) const noexcept \
    requires(condition)                                                             \
  {                                                                                 \
    return cell(order, scope).update([&](T old) -> T { return result; });           \
  }
#define DAGWRIGHT_ASSIGN(op, name)                                              \
  DAGWRIGHT_KERNEL T operator op## = (difference_type operand) const noexcept { \
    return fetch_##name(operand) op operand;                                    \
  }
  // NOLINTEND(bugprone-macro-parentheses)
  DAGWRIGHT_COMPARE_EXCHANGE(compare_exchange_weak)
  DAGWRIGHT_COMPARE_EXCHANGE(compare_exchange_strong)
  DAGWRIGHT_FETCH(and, is_integer, (old & operand))
  DAGWRIGHT_FETCH(or, is_integer, (old | operand))
  DAGWRIGHT_FETCH(xor, is_integer, (old ^ operand))
  DAGWRIGHT_FETCH(min, !is_pointer, (operand < old ? operand : old))
  DAGWRIGHT_FETCH(max, !is_pointer, (operand > old ? operand : old))
  DAGWRIGHT_ASSIGN(+, add)
  DAGWRIGHT_ASSIGN(-, sub)
  DAGWRIGHT_ASSIGN(&, and)
  DAGWRIGHT_ASSIGN(|, or)
  DAGWRIGHT_ASSIGN(^, xor)
#undef DAGWRIGHT_ASSIGN
#undef DAGWRIGHT_FETCH
#undef DAGWRIGHT_COMPARE_EXCHANGE

  DAGWRIGHT_KERNEL T fetch_add(difference_type operand, memory_order order = DefaultOrder,
                               memory_scope scope = DefaultScope) const noexcept {
    if constexpr (is_pointer) {
      return cell(order, scope).update([&](T old) { return old + operand; });
    } else {
      return cell(order, scope).add(operand);
    }
  }
  DAGWRIGHT_KERNEL T fetch_sub(difference_type operand, memory_order order = DefaultOrder,
                               memory_scope scope = DefaultScope) const noexcept {
    if constexpr (is_integer) {
      return fetch_add(static_cast<T>(0 - static_cast<std::make_unsigned_t<T>>(operand)), order, scope);
    } else {
      return fetch_add(-operand, order, scope);
    }
  }
  DAGWRIGHT_KERNEL T operator++() const noexcept { return *this += 1; }
  DAGWRIGHT_KERNEL T operator--() const noexcept { return *this -= 1; }
  DAGWRIGHT_KERNEL T operator++(int) const noexcept { return fetch_add(1); }
  DAGWRIGHT_KERNEL T operator--(int) const noexcept { return fetch_sub(1); }

 private:
  DAGWRIGHT_KERNEL detail::atomic_cell<T> cell(memory_order order, memory_scope scope) const {
    return {address_, order, scope};
  }

  T* address_;
};

/// The atomic of SYCL 1.2.1, which an accessor of mode `atomic` gives.
template <class T, access::address_space AddressSpace = access::address_space::global_space>
class atomic : public atomic_ref<T, memory_order::relaxed, memory_scope::device, AddressSpace> {
 public:
  using atomic_ref<T, memory_order::relaxed, memory_scope::device, AddressSpace>::atomic_ref;
  template <access::decorated IsDecorated>
  DAGWRIGHT_KERNEL atomic(multi_ptr<T, AddressSpace, IsDecorated> pointer) : atomic(*pointer) {}
};

#define DAGWRIGHT_FREE_FUNCTION(name)                                                             \
  template <class T, access::address_space AddressSpace, class... Arguments>                      \
  DAGWRIGHT_KERNEL auto atomic_##name(atomic<T, AddressSpace> object, Arguments&&... arguments) { \
    return object.name(arguments...);                                                             \
  }
DAGWRIGHT_FREE_FUNCTION(load)
DAGWRIGHT_FREE_FUNCTION(store)
DAGWRIGHT_FREE_FUNCTION(exchange)
DAGWRIGHT_FREE_FUNCTION(compare_exchange_strong)
DAGWRIGHT_FREE_FUNCTION(fetch_add)
DAGWRIGHT_FREE_FUNCTION(fetch_sub)
DAGWRIGHT_FREE_FUNCTION(fetch_and)
DAGWRIGHT_FREE_FUNCTION(fetch_or)
DAGWRIGHT_FREE_FUNCTION(fetch_xor)
DAGWRIGHT_FREE_FUNCTION(fetch_min)
DAGWRIGHT_FREE_FUNCTION(fetch_max)
#undef DAGWRIGHT_FREE_FUNCTION

}  // namespace sycl
