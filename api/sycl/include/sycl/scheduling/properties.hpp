#pragma once

#include <mutex>

#include "sycl/scheduling/exception.hpp"

namespace sycl {

class queue;

namespace detail {

struct context_state;

/// The kind of object that a property is for, which each such class names as its `property_kind`.
enum class property_of : std::uint8_t { context, queue, buffer, accessor };

template <property_of Kind, int Number>
struct flag {
  static constexpr property_of kind = Kind;
  static constexpr unsigned bit = 1U << Number;
};

template <property_of Kind, int Number>
std::true_type is_flag(const flag<Kind, Number>*);
std::false_type is_flag(...);

}  // namespace detail

namespace property {
struct no_init : detail::flag<detail::property_of::accessor, 0> {};
namespace queue {
struct in_order : detail::flag<detail::property_of::queue, 1> {};
struct enable_profiling : detail::flag<detail::property_of::queue, 2> {};
}  // namespace queue
namespace buffer {
struct use_host_ptr : detail::flag<detail::property_of::buffer, 3> {};

class context_bound : public detail::flag<detail::property_of::buffer, 4> {
 public:
  context_bound(const context& bound);
  explicit context_bound(std::shared_ptr<detail::context_state> state) : state_(std::move(state)) {}
  context get_context() const;
  const std::shared_ptr<detail::context_state>& state(detail::internal /*key*/) const { return state_; }

 private:
  std::shared_ptr<detail::context_state> state_;
};

class use_mutex : public detail::flag<detail::property_of::buffer, 8> {
 public:
  use_mutex(std::mutex& shared) : mutex_(&shared) {}
  std::mutex* get_mutex_ptr() const { return mutex_; }

 private:
  std::mutex* mutex_;
};
}  // namespace buffer
}  // namespace property

namespace ext::oneapi::property::queue {
struct priority_low : sycl::detail::flag<sycl::detail::property_of::queue, 5> {};
struct priority_normal : sycl::detail::flag<sycl::detail::property_of::queue, 6> {};
struct priority_high : sycl::detail::flag<sycl::detail::property_of::queue, 7> {};
}  // namespace ext::oneapi::property::queue

inline constexpr property::no_init no_init;

template <class Property>
struct is_property : decltype(detail::is_flag(std::declval<std::add_pointer_t<Property>>())){};
template <class Property>
inline constexpr bool is_property_v = is_property<Property>::value;

template <class Property, class Object>
struct is_property_of : std::false_type {};
template <class Property, class Object>
  requires(Property::kind == Object::property_kind)
struct is_property_of<Property, Object> : std::true_type {};
template <class Property, class Object>
inline constexpr bool is_property_of_v = is_property_of<Property, Object>::value;

class property_list {
 public:
  property_list() = default;
  template <class... Properties>
    requires(is_property_v<Properties> && ...)
  property_list(const Properties&... properties) : bits_((Properties::bit | ...)) {
    (keep(properties), ...);
  }

  template <class Property>
  bool has_property() const noexcept {
    return (bits_ & Property::bit) != 0;
  }
  template <class Property>
  Property get_property() const {
    if (!has_property<Property>()) detail::fail(errc::invalid, "the object was not given that property");
    if constexpr (std::is_empty_v<Property>) {
      return {};
    } else if constexpr (std::is_same_v<Property, property::buffer::use_mutex>) {
      return *mutex_;
    } else {
      return Property(context_);
    }
  }

 private:
  void keep(const auto& /*flag*/) {}
  void keep(const property::buffer::context_bound& given) { context_ = given.state({}); }
  void keep(const property::buffer::use_mutex& given) { mutex_ = given.get_mutex_ptr(); }

  unsigned bits_ = 0;
  std::shared_ptr<detail::context_state> context_;
  std::mutex* mutex_ = nullptr;
};

namespace detail {

/// The property interface, for a class with a member `properties(internal)`.
template <class Self, property_of Kind>
class with_properties {
 public:
  static constexpr property_of property_kind = Kind;

  template <class Property>
  bool has_property() const noexcept {
    return static_cast<const Self&>(*this).properties(internal{}).template has_property<Property>();
  }
  template <class Property>
  Property get_property() const {
    return static_cast<const Self&>(*this).properties(internal{}).template get_property<Property>();
  }
};

}  // namespace detail
}  // namespace sycl
