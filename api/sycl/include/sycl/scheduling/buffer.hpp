#pragma once

#include "sycl/scheduling/accessor.hpp"

namespace sycl {

template <class T>
using buffer_allocator = std::allocator<T>;

namespace detail {

template <class Container, class T>
concept contiguous_container_of = requires(Container& container) {
  std::size(container);
  requires std::is_convertible_v<decltype(std::data(container)), const T*>;
};

template <class Iterator>
concept iterator = requires(Iterator position) { *++position; };

/// Throws unless the part lies within the whole, in one piece.
template <int Dimensions>
size_t start_of_sub_buffer(const range<Dimensions>& whole, const id<Dimensions>& offset,
                           const range<Dimensions>& part) {
  if (!lies_within(whole, offset, part)) fail(errc::invalid, "a sub-buffer reaches outside its buffer");
  if (!is_contiguous(whole, part)) fail(errc::invalid, "a sub-buffer must be contiguous");
  return linear(offset, whole);
}

}  // namespace detail

template <class T, int Dimensions = 1, class Allocator = buffer_allocator<std::remove_const_t<T>>>
class buffer : public detail::with_properties<buffer<T, Dimensions, Allocator>, detail::property_of::buffer> {
  using origin = detail::origin;
  using terms = detail::host_data::terms;
  using extent_type = range<Dimensions>;
  template <class Other>
  using rebound = std::allocator_traits<Allocator>::template rebind_alloc<std::remove_const_t<Other>>;

 public:
  using value_type = T;
  using reference = value_type&;
  using const_reference = const value_type&;
  using allocator_type = Allocator;

  // Each form comes with and without an allocator.
  // NOLINTBEGIN(bugprone-macro-parentheses)
#define DAGWRIGHT_BUFFER(head, parameters, arguments, contents)                               \
  DAGWRIGHT_UNPACK head buffer(DAGWRIGHT_UNPACK parameters, const Allocator& allocator,       \
                               const property_list& list = {}, origin where = origin::here()) \
      : buffer(contents, allocator, list, where) {}                                           \
  DAGWRIGHT_UNPACK head buffer(DAGWRIGHT_UNPACK parameters, const property_list& list = {},   \
                               origin where = origin::here())                                 \
      : buffer(DAGWRIGHT_UNPACK arguments, Allocator(), list, where) {}
  // NOLINTEND(bugprone-macro-parentheses)
  // clang-format off
  DAGWRIGHT_BUFFER((), (const extent_type& extent), (extent), allocated(extent, allocator))
  DAGWRIGHT_BUFFER((), (T* data, const extent_type& extent), (data, extent), borrowed(data, extent, allocator))
  DAGWRIGHT_BUFFER((template <class Same> requires std::is_same_v<Same, T>),
                   (const Same* data, const extent_type& extent), (data, extent),
                   borrowed(data, extent, allocator))
  DAGWRIGHT_BUFFER((), (const std::shared_ptr<T>& data, const extent_type& extent), (data, extent),
                   shared(data, extent))
  DAGWRIGHT_BUFFER((), (const std::shared_ptr<T[]>& data, const extent_type& extent), (data, extent),
                   shared(data, extent))
  DAGWRIGHT_BUFFER((template <detail::contiguous_container_of<T> Container> requires(Dimensions == 1)),
                   (Container& container), (container),
                   borrowed(std::data(container), std::size(container), allocator))
  DAGWRIGHT_BUFFER((template <detail::iterator Iterator> requires(Dimensions == 1)),
                   (Iterator first, Iterator last), (first, last), copied(first, last, allocator))
#undef DAGWRIGHT_BUFFER

  buffer(buffer& parent, const id<Dimensions>& offset, const extent_type& extent)
      // clang-format on
      : state_(detail::make_sub_buffer(
            *parent.state_, detail::start_of_sub_buffer(parent.extent_, offset, extent) * sizeof(T),
            extent.size() * sizeof(T))),
        extent_(extent),
        allocator_(parent.allocator_) {}

  template <class Other>
    requires(std::is_same_v<const Other, T> && !std::is_const_v<Other>)
  buffer(const buffer<Other, Dimensions, Allocator>& writable)
      : buffer(writable.template reinterpret<T, Dimensions>()) {}

  extent_type get_range() const { return extent_; }
  size_t size() const noexcept { return extent_.size(); }
  size_t byte_size() const noexcept { return size() * sizeof(T); }
  size_t get_count() const { return size(); }
  size_t get_size() const { return byte_size(); }
  Allocator get_allocator() const { return allocator_; }
  bool is_sub_buffer() const { return detail::is_sub_buffer(*state_); }

  template <access_mode Mode = detail::default_mode<T>, target Target = target::device>
  accessor<T, Dimensions, Mode, Target> get_access(handler& group) {
    return {*this, group};
  }
  template <access_mode Mode = detail::default_mode<T>, target Target = target::device>
  accessor<T, Dimensions, Mode, Target> get_access(handler& group, extent_type extent,
                                                   id<Dimensions> offset = {}) {
    return {*this, group, extent, offset};
  }
  template <access_mode Mode, target Target = target::host_buffer>
  accessor<T, Dimensions, Mode, Target> get_access(origin where = origin::here()) {
    return {*this, property_list(), where};
  }
  template <access_mode Mode, target Target = target::host_buffer>
  accessor<T, Dimensions, Mode, Target> get_access(extent_type extent, id<Dimensions> offset = {},
                                                   origin where = origin::here()) {
    return {*this, extent, offset, property_list(), where};
  }
  template <class... Arguments>
    requires(!(sizeof...(Arguments) == 1 && (std::is_same_v<Arguments, handler&> && ...)))
  auto get_access(Arguments&&... arguments) {
    return accessor(*this, arguments...);
  }

  auto get_host_access(origin where = origin::here()) { return host_accessor(*this, property_list(), where); }
  template <access_mode Mode>
  auto get_host_access(mode_tag_t<Mode> tag, origin where = origin::here()) {
    return host_accessor(*this, tag, property_list(), where);
  }
  template <class First, class... Rest>
  auto get_host_access(First&& first, Rest&&... rest)
    requires(sizeof...(Rest) > 0 || !detail::is_tag<std::decay_t<First>>)
  {
    return host_accessor(*this, first, rest...);
  }

  void set_write_back(bool wanted = true) { detail::set_write_back(*state_, wanted); }
  void set_final_data(std::nullptr_t /*nowhere*/ = nullptr) { detail::set_final_data(*state_, {}); }
  template <class Destination>
  void set_final_data(const Destination& destination) {
    if constexpr (std::is_pointer_v<Destination>) {
      if (destination == nullptr) return set_final_data();
    }
    if constexpr (std::is_array_v<Destination>) {
      set_final_data(const_cast<std::remove_extent_t<Destination>*>(destination));
    } else if constexpr (requires { typename Destination::weak_type; }) {
      set_final_data(typename Destination::weak_type(destination));
    } else {
      detail::set_final_data(*state_, [destination, count = size()](const void* data) {
        deliver(static_cast<const T*>(data), count, destination);
      });
    }
  }

  template <class Other, int OtherDimensions>
  buffer<Other, OtherDimensions, rebound<Other>> reinterpret(range<OtherDimensions> extent) const {
    if (extent.size() * sizeof(Other) != byte_size())
      detail::fail(errc::invalid, "a reinterpreted buffer must keep its size in bytes");
    return {state_, extent, rebound<Other>(allocator_), detail::internal{}};
  }
  template <class Other, int OtherDimensions = Dimensions>
    requires(OtherDimensions == 1 || (OtherDimensions == Dimensions && sizeof(Other) == sizeof(T)))
  auto reinterpret() const {
    if constexpr (OtherDimensions == 1) {
      return reinterpret<Other, 1>(byte_size() / sizeof(Other));
    } else {
      return reinterpret<Other, Dimensions>(extent_);
    }
  }

  buffer(std::shared_ptr<detail::buffer_state> state, const extent_type& extent, const Allocator& allocator,
         detail::internal /*key*/)
      : state_(std::move(state)), extent_(extent), allocator_(allocator) {}
  size_t identity(detail::internal /*key*/) const { return reinterpret_cast<size_t>(state_.get()); }
  const property_list& properties(detail::internal /*key*/) const { return detail::properties_of(*state_); }
  detail::buffer_state* buffer_state(detail::internal /*key*/) const { return state_.get(); }

 private:
  struct source {
    source(const extent_type& size, detail::host_data given) : extent(size), data(std::move(given)) {}
    extent_type extent;
    detail::host_data data;
  };

  buffer(source from, const Allocator& allocator, const property_list& list, origin where)
      : state_(detail::make_buffer(detail::bytes_of(&from.extent[0], Dimensions, sizeof(T)),
                                   std::move(from.data), list, where)),
        extent_(from.extent),
        allocator_(allocator) {}

  /// In place of the default allocator the runtime allocates, and only if the host comes to use the buffer.
  static source allocated(const extent_type& extent, const Allocator& allocator) {
    using stored = std::remove_const_t<T>;
    if constexpr (std::is_same_v<Allocator, buffer_allocator<stored>>) {
      return {extent, {}};
    } else {
      rebound<stored> own(allocator);
      const size_t count = detail::bytes_of(&extent_type(extent)[0], Dimensions, 1);
      const std::shared_ptr<stored> memory(
          own.allocate(count), [own, count](stored* given) mutable { own.deallocate(given, count); });
      return {extent, {memory.get(), terms::copied, memory}};
    }
  }
  template <class Given>
  static source borrowed(Given* data, const extent_type& extent, const Allocator& allocator) {
    if constexpr (std::is_const_v<Given> && !std::is_const_v<T>) {
      if (data == nullptr) return {extent, {}};
      detail::host_data copy = copy_of(data, data + extent.size(), allocator).second;
      copy.given_as = terms::read_only;
      return {extent, std::move(copy)};
    } else {
      return {
          extent,
          {const_cast<std::remove_const_t<T>*>(data), std::is_const_v<T> ? terms::read_only : terms::lent}};
    }
  }
  template <class Pointer>
  static source shared(const Pointer& data, const extent_type& extent) {
    return {extent, {const_cast<std::remove_const_t<T>*>(data.get()), terms::shared, data}};
  }
  template <class Iterator>
  static source copied(Iterator first, Iterator last, const Allocator& allocator) {
    auto [count, copy] = copy_of(first, last, allocator);
    return {count, std::move(copy)};
  }
  template <class Iterator>
  static std::pair<size_t, detail::host_data> copy_of(Iterator first, Iterator last,
                                                      const Allocator& allocator) {
    // A vector of bool has no array.
    using stored =
        std::conditional_t<std::is_same_v<const T, const bool>, unsigned char, std::remove_const_t<T>>;
    const auto copy =
        std::make_shared<std::vector<stored, rebound<stored>>>(first, last, rebound<stored>(allocator));
    return {copy->size(), {copy->data(), terms::copied, copy}};
  }

  template <class Destination>
  static void deliver(const T* data, size_t count, const Destination& destination) {
    if constexpr (requires { destination.lock(); }) {
      if (const auto kept = destination.lock()) deliver(data, count, kept.get());
    } else if constexpr (std::is_same_v<Destination, void*>) {
      deliver(data, count, static_cast<std::remove_const_t<T>*>(destination));
    } else {
      Destination next = destination;
      for (size_t index = 0; index < count; ++index, ++next) *next = data[index];
    }
  }

  std::shared_ptr<detail::buffer_state> state_;
  extent_type extent_;
  [[no_unique_address]] Allocator allocator_;
};

namespace detail {

template <class T>
concept allocator = requires(T given) { given.allocate(1); };

}  // namespace detail

#define DAGWRIGHT_GUIDES(head, element, dimensions, ...)                         \
  template <DAGWRIGHT_UNPACK head>                                               \
  buffer(__VA_ARGS__, const property_list& = {}) -> buffer<element, dimensions>; \
  template <DAGWRIGHT_UNPACK head, detail::allocator Allocator>                  \
  buffer(__VA_ARGS__, Allocator, const property_list& = {}) -> buffer<element, dimensions, Allocator>;
DAGWRIGHT_GUIDES((detail::iterator Iterator), typename std::iterator_traits<Iterator>::value_type, 1,
                 Iterator, Iterator)
DAGWRIGHT_GUIDES((class T, int Dimensions), T, Dimensions, const T*, const range<Dimensions>&)
DAGWRIGHT_GUIDES((class T, int Dimensions), std::remove_extent_t<T>, Dimensions, const std::shared_ptr<T>&,
                 const range<Dimensions>&)
DAGWRIGHT_GUIDES((detail::contiguous_container_of<void> Container), typename Container::value_type, 1,
                 Container&)
#undef DAGWRIGHT_GUIDES

}  // namespace sycl
