#pragma once

#include <memory>

#include "sycl/kernel/vocabulary.hpp"

namespace sycl {

/// Both devices have one address space, so this is a plain pointer. It converts to one, which also gives it
/// subscripts, differences and comparisons.
template <class T, access::address_space Space, access::decorated IsDecorated = access::decorated::legacy>
class multi_ptr {
 public:
  static constexpr bool is_decorated = IsDecorated == access::decorated::yes;
  static constexpr access::address_space address_space = Space;
  using value_type = T;
  using element_type = T;
  using pointer = T*;
  using pointer_t = T*;
  using reference = std::add_lvalue_reference_t<T>;
  using iterator_category = std::random_access_iterator_tag;
  using difference_type = std::ptrdiff_t;

  multi_ptr() = default;
  DAGWRIGHT_KERNEL multi_ptr(T* address) : address_(address) {}
  template <class Other, access::address_space OtherSpace, access::decorated OtherIsDecorated>
    requires(OtherSpace == Space || Space == access::address_space::generic_space)
  DAGWRIGHT_KERNEL explicit(!std::is_convertible_v<Other*, T*>)
      multi_ptr(const multi_ptr<Other, OtherSpace, OtherIsDecorated>& other)
      : address_(static_cast<T*>(other.get())) {}
  template <class Accessor>
    requires std::is_convertible_v<typename Accessor::value_type*, T*> &&
             requires(const Accessor& given) { given.get_pointer(); }
  DAGWRIGHT_KERNEL multi_ptr(const Accessor& accessor) : address_(accessor.get_pointer()) {}

  DAGWRIGHT_KERNEL T* get() const { return address_; }
  DAGWRIGHT_KERNEL T* get_raw() const { return address_; }
  DAGWRIGHT_KERNEL T* get_decorated() const { return address_; }
  DAGWRIGHT_KERNEL operator T*() const { return address_; }
  DAGWRIGHT_KERNEL T* operator->() const { return address_; }
  DAGWRIGHT_KERNEL reference operator*() const { return *address_; }
  DAGWRIGHT_KERNEL void prefetch(size_t /*count*/) const {}

  DAGWRIGHT_KERNEL multi_ptr& operator+=(difference_type count) { return *this = address_ + count; }
  DAGWRIGHT_KERNEL multi_ptr& operator-=(difference_type count) { return *this = address_ - count; }
  DAGWRIGHT_KERNEL multi_ptr& operator++() { return *this += 1; }
  DAGWRIGHT_KERNEL multi_ptr& operator--() { return *this -= 1; }
  DAGWRIGHT_KERNEL multi_ptr operator++(int) { return address_++; }
  DAGWRIGHT_KERNEL multi_ptr operator--(int) { return address_--; }
  template <class Count>
    requires std::is_integral_v<Count>
  DAGWRIGHT_KERNEL multi_ptr operator+(Count count) const {
    return address_ + count;
  }
  template <class Count>
    requires std::is_integral_v<Count>
  DAGWRIGHT_KERNEL multi_ptr operator-(Count count) const {
    return address_ - count;
  }

 private:
  T* address_ = nullptr;
};

#define DAGWRIGHT_POINTERS(name)                                                     \
  template <class T, access::decorated IsDecorated = access::decorated::legacy>      \
  using name##_ptr = multi_ptr<T, access::address_space::name##_space, IsDecorated>; \
  template <class T>                                                                 \
  using raw_##name##_ptr = name##_ptr<T, access::decorated::no>;                     \
  template <class T>                                                                 \
  using decorated_##name##_ptr = name##_ptr<T, access::decorated::yes>;
DAGWRIGHT_POINTERS(global)
DAGWRIGHT_POINTERS(local)
DAGWRIGHT_POINTERS(constant)
DAGWRIGHT_POINTERS(private)
DAGWRIGHT_POINTERS(generic)
#undef DAGWRIGHT_POINTERS

template <access::address_space Space, access::decorated IsDecorated, class T>
DAGWRIGHT_KERNEL multi_ptr<T, Space, IsDecorated> address_space_cast(T* address) {
  return address;
}

template <class T, access::address_space Space, access::decorated IsDecorated = access::decorated::legacy>
DAGWRIGHT_KERNEL multi_ptr<T, Space, IsDecorated> make_ptr(T* address) {
  return address;
}

}  // namespace sycl
