#pragma once

#include "sycl/scheduling/local_accessor.hpp"

namespace sycl {

template <access_mode Mode, target Target>
struct mode_target_tag_t {
  explicit mode_target_tag_t() = default;
};
template <access_mode Mode>
using mode_tag_t = mode_target_tag_t<Mode, target::device>;

inline constexpr mode_tag_t<access_mode::read> read_only{};
inline constexpr mode_tag_t<access_mode::write> write_only{};
inline constexpr mode_tag_t<access_mode::read_write> read_write{};
inline constexpr mode_target_tag_t<access_mode::read, target::host_task> read_only_host_task{};
inline constexpr mode_target_tag_t<access_mode::write, target::host_task> write_only_host_task{};
inline constexpr mode_target_tag_t<access_mode::read_write, target::host_task> read_write_host_task{};
inline constexpr mode_target_tag_t<access_mode::read, target::constant_buffer> read_constant{};

template <class T, int Dimensions, class Allocator>
class buffer;

namespace detail {

template <class T>
inline constexpr bool is_tag = false;
template <access_mode Mode, target Target>
inline constexpr bool is_tag<mode_target_tag_t<Mode, Target>> = true;

template <class T>
inline constexpr access_mode default_mode = std::is_const_v<T> ? access_mode::read : access_mode::read_write;
template <class T, access_mode Mode>
using value_of = std::conditional_t<Mode == access_mode::read, const T, T>;
template <class T, access_mode Mode, access::address_space Space>
using reference_of = std::conditional_t<Mode == access_mode::atomic, atomic<T, Space>, value_of<T, Mode>&>;

template <class Buffer, class Value, int Dimensions>
concept buffer_of = requires(const Buffer& given) {
  given.buffer_state(internal{});
  requires std::is_same_v<decltype(given.get_range()), range<Dimensions>>;
  requires std::is_same_v<const typename Buffer::value_type, const Value>;
  requires std::is_const_v<Value> || !std::is_const_v<typename Buffer::value_type>;
};

void require(handler& group, const buffer_use& use);

struct buffer_reference {
  buffer_state* buffer = nullptr;
  unsigned number = 0;
  bool is_placeholder = false;
  bool has_no_init = false;
};

/// Learns its address when it is copied with a kernel or host task, since only then is it known which of the
/// two will use it.
struct command_place : buffer_reference {
  command_place() = default;
  explicit command_place(const buffer_reference& given) : buffer_reference(given) {}
  DAGWRIGHT_KERNEL command_place(const command_place& other) : buffer_reference(other), bound(other.bound) {
#ifndef __CUDA_ARCH__
    if (bound == nullptr) [[unlikely]]
      bound = address_if_captured(buffer);
#endif
  }
  command_place& operator=(const command_place&) = default;

  DAGWRIGHT_KERNEL void* address() const { return bound; }

  void* bound = nullptr;
};

struct host_place : buffer_reference {
  host_place() = default;
  explicit host_place(const buffer_reference& given) : buffer_reference(given) {}

  DAGWRIGHT_KERNEL void* address() const { return bound; }

  void* bound = nullptr;
  std::shared_ptr<void> hold;
};

/// The bytes that an accessor shows, if they are in one piece.
struct buffer_region {
  buffer_state* buffer;
  size_t offset;
  size_t bytes;
  bool is_contiguous;
};

// The parameters that may follow an accessor's buffer, each with the handler, range and offset that they
// stand for.
#define DAGWRIGHT_ACCESSOR_FORMS(FORM, Range, Id)          \
  FORM(nullptr, whole_of(source), {}, )                    \
  FORM(nullptr, extent, {}, Range extent, )                \
  FORM(nullptr, extent, offset, Range extent, Id offset, ) \
  FORM(&group, whole_of(source), {}, handler& group, )     \
  FORM(&group, extent, {}, handler& group, Range extent, ) \
  FORM(&group, extent, offset, handler& group, Range extent, Id offset, )

template <class T, int Dimensions, access_mode Mode, target Target>
using buffer_elements = elements<value_of<T, Mode>, Dimensions,
                                 std::conditional_t<Target == target::host_buffer, host_place, command_place>,
                                 reference_of<T, Mode, access::address_space::global_space>>;

/// Every accessor of a buffer. With the target `host_buffer` and no handler it is a host accessor.
template <class T, int Dimensions, access_mode Mode, target Target>
class buffer_accessor
    : public buffer_elements<T, Dimensions, Mode, Target>,
      public with_properties<buffer_accessor<T, Dimensions, Mode, Target>, property_of::accessor> {
  static_assert(!std::is_const_v<T> || Mode == access_mode::read, "an accessor of const elements only reads");
  using base = buffer_elements<T, Dimensions, Mode, Target>;
  using Value = value_of<T, Mode>;
  static constexpr int rank = base::rank;
  static constexpr bool is_for_host = Target == target::host_buffer || Target == target::host_task;
  static constexpr access::address_space space = Target == target::constant_buffer
                                                     ? access::address_space::constant_space
                                                     : access::address_space::global_space;

 public:
  template <access::decorated IsDecorated>
  using accessor_ptr = multi_ptr<Value, space, IsDecorated>;

  buffer_accessor() = default;
// NOLINTBEGIN(bugprone-macro-parentheses)
#define DAGWRIGHT_CONSTRUCTORS(group_or_null, box, corner, ...)                                        \
  template <buffer_of<Value, rank> Buffer>                                                             \
  buffer_accessor(const Buffer& source, __VA_ARGS__ const property_list& list = {},                    \
                  origin where = origin::here())                                                       \
      : buffer_accessor(source.buffer_state({}), source.get_range(), group_or_null, box, corner, list, \
                        where) {}                                                                      \
  template <buffer_of<Value, rank> Buffer, target TagTarget>                                           \
  buffer_accessor(const Buffer& source, __VA_ARGS__ mode_target_tag_t<Mode, TagTarget> /*tag*/,        \
                  const property_list& list = {}, origin where = origin::here())                       \
      : buffer_accessor(source.buffer_state({}), source.get_range(), group_or_null, box, corner, list, \
                        where) {}
  // NOLINTEND(bugprone-macro-parentheses)
  DAGWRIGHT_ACCESSOR_FORMS(DAGWRIGHT_CONSTRUCTORS, range<rank>, id<rank>)
#undef DAGWRIGHT_CONSTRUCTORS

  template <class Other, access_mode OtherMode>
    requires(Mode == access_mode::read && std::is_same_v<const Other, const T> &&
             (OtherMode == access_mode::read || OtherMode == access_mode::read_write))
  DAGWRIGHT_KERNEL buffer_accessor(const buffer_accessor<Other, Dimensions, OtherMode, Target>& other)
      : base(static_cast<const buffer_elements<Other, Dimensions, OtherMode, Target>&>(other)) {}

  DAGWRIGHT_KERNEL bool is_placeholder() const { return this->place_.is_placeholder; }

  /// The start of the buffer, whatever the accessor's offset.
  DAGWRIGHT_KERNEL auto get_pointer() const noexcept {
    using pointee = std::conditional_t<Target == target::constant_buffer, T, Value>;
    return std::conditional_t<is_for_host, Value*, multi_ptr<pointee, space>>(const_cast<T*>(this->data()));
  }
  template <access::decorated IsDecorated>
  DAGWRIGHT_KERNEL accessor_ptr<IsDecorated> get_multi_ptr() const noexcept {
    return this->data();
  }

  property_list properties(internal /*key*/) const {
    return this->place_.has_no_init ? property_list(no_init) : property_list();
  }
  buffer_use use(internal /*key*/) const {
    const bool may_discard = this->place_.has_no_init || Mode == access_mode::discard_write ||
                             Mode == access_mode::discard_read_write;
    return {this->place_.buffer, !may_discard || this->box_ != this->whole_, Mode != access_mode::read};
  }
  buffer_region region(internal /*key*/) const {
    static_assert(!is_for_host, "a copy or fill takes an accessor for the device");
    return {this->place_.buffer, linear(this->offset_, this->whole_) * sizeof(T), this->byte_size(),
            is_contiguous(this->whole_, this->box_)};
  }

 private:
  template <class Buffer>
  static range<rank> whole_of(const Buffer& source) {
    if constexpr (Dimensions == 0) {
      return source.size() == 0 ? 0 : 1;
    } else {
      return source.get_range();
    }
  }

  buffer_accessor(buffer_state* source, const range<rank>& whole, handler* group, const range<rank>& box,
                  const id<rank>& offset, const property_list& list, [[maybe_unused]] origin where)
      : base({}, whole, box, offset) {
    auto& place = this->place_;
    static_cast<buffer_reference&>(place) = {source, next_object_number(),
                                             group == nullptr && Target != target::host_buffer,
                                             list.has_property<property::no_init>()};
    if (!lies_within(whole, offset, box)) fail(errc::invalid, "an accessor reaches outside its buffer");
    if (Mode == access_mode::read && place.has_no_init)
      fail(errc::invalid, "a read-only accessor has no_init");
    if (group != nullptr) {
      require(*group, use({}));
    } else if constexpr (Target == target::host_buffer) {
      place.hold = acquire(use({}), where);
    } else {
      place.buffer = lasting_state_of(*source);
    }
    if constexpr (is_for_host) place.bound = host_address_of(*source);
  }
};

}  // namespace detail

template <class T, int Dimensions = 1, access_mode Mode = detail::default_mode<T>,
          target Target = target::device, access::placeholder = access::placeholder::false_t>
class accessor : public detail::buffer_accessor<T, Dimensions, Mode, Target> {
 public:
  using detail::buffer_accessor<T, Dimensions, Mode, Target>::buffer_accessor;
  accessor() = default;
  template <access::placeholder Other>
  DAGWRIGHT_KERNEL accessor(const accessor<T, Dimensions, Mode, Target, Other>& other)
      : detail::buffer_accessor<T, Dimensions, Mode, Target>(other) {}
  DAGWRIGHT_ASSIGN_ELEMENT(accessor)  // NOLINT(misc-unconventional-assign-operator)
};

/// The local accessor of SYCL 1.2.1.
template <class T, int Dimensions, access_mode Mode, access::placeholder IsPlaceholder>
class accessor<T, Dimensions, Mode, target::local, IsPlaceholder>
    : public detail::local_elements<T, Dimensions,
                                    detail::reference_of<T, Mode, access::address_space::local_space>> {
 public:
  using detail::local_elements<
      T, Dimensions, detail::reference_of<T, Mode, access::address_space::local_space>>::local_elements;
  DAGWRIGHT_ASSIGN_ELEMENT(accessor)  // NOLINT(misc-unconventional-assign-operator)
};

template <class T, int Dimensions = 1, access_mode Mode = detail::default_mode<T>>
class host_accessor : public detail::buffer_accessor<T, Dimensions, Mode, target::host_buffer> {
 public:
  using detail::buffer_accessor<T, Dimensions, Mode, target::host_buffer>::buffer_accessor;
  DAGWRIGHT_ASSIGN_ELEMENT(host_accessor)  // NOLINT(misc-unconventional-assign-operator)
};

// NOLINTBEGIN(bugprone-macro-parentheses)
#define DAGWRIGHT_GUIDE(name, tagged, ...)                                                                  \
  template <class T, int Dimensions, class Allocator>                                                       \
  name(const buffer<T, Dimensions, Allocator>&, __VA_ARGS__ const property_list& = {}, detail::origin = {}) \
      -> name<T, Dimensions>;                                                                               \
  template <class T, int Dimensions, class Allocator, access_mode Mode, target Target>                      \
  name(const buffer<T, Dimensions, Allocator>&, __VA_ARGS__ mode_target_tag_t<Mode, Target>,                \
       const property_list& = {}, detail::origin = {}) -> name<T, Dimensions, DAGWRIGHT_UNPACK tagged>;
#define DAGWRIGHT_GUIDES(group_or_null, box, corner, ...) \
  DAGWRIGHT_GUIDE(accessor, (Mode, Target), __VA_ARGS__)  \
  DAGWRIGHT_GUIDE(host_accessor, (Mode), __VA_ARGS__)
// NOLINTEND(bugprone-macro-parentheses)
DAGWRIGHT_ACCESSOR_FORMS(DAGWRIGHT_GUIDES, std::type_identity_t<range<Dimensions>>,
                         std::type_identity_t<id<Dimensions>>)
#undef DAGWRIGHT_GUIDES
#undef DAGWRIGHT_GUIDE
#undef DAGWRIGHT_ACCESSOR_FORMS

template <class Accessor, class Pointer = Accessor::template accessor_ptr<access::decorated::no>>
multi_ptr(Accessor) -> multi_ptr<typename Pointer::value_type, Pointer::address_space, access::decorated::no>;

}  // namespace sycl
