#pragma once

#include "sycl/scheduling/context.hpp"
#include "sycl/scheduling/handler.hpp"

namespace sycl {
namespace detail {
struct queue_state;
}

class queue : public detail::described<queue>,
              public detail::with_properties<queue, detail::property_of::queue> {
  using origin = detail::origin;

 public:
  explicit queue(const property_list& list = {});
  /// To GCC, `queue({property})` could otherwise be a copy.
  template <class Property>
    requires is_property_v<Property>
  explicit queue(std::initializer_list<Property> one) : queue(property_list(*one.begin())) {}
  explicit queue(const async_handler& on_errors, const property_list& list = {});
  explicit queue(const device& chosen, const property_list& list = {});
  explicit queue(const device& chosen, const async_handler& on_errors, const property_list& list = {});
  explicit queue(const context& owner, const device& chosen, const property_list& list = {});
  explicit queue(const context& owner, const device& chosen, const async_handler& on_errors,
                 const property_list& list = {});
  template <detail::device_selector Selector>
  explicit queue(const Selector& selector, const property_list& list = {}) : queue(device(selector), list) {}
  template <detail::device_selector Selector>
  explicit queue(const Selector& selector, const async_handler& on_errors, const property_list& list = {})
      : queue(device(selector), on_errors, list) {}
  template <detail::device_selector Selector>
  explicit queue(const context& owner, const Selector& selector, const property_list& list = {})
      : queue(owner, device(selector), list) {}
  template <detail::device_selector Selector>
  explicit queue(const context& owner, const Selector& selector, const async_handler& on_errors,
                 const property_list& list = {})
      : queue(owner, device(selector), on_errors, list) {}

  context get_context() const;
  device get_device() const { return {}; }
  bool is_in_order() const { return has_property<property::queue::in_order>(); }
  bool is_host() const { return false; }

  template <class Describe>
  event submit(Describe&& describe, origin where = origin::here()) {
    const auto call = [&](handler& group) { describe(group); };
    return submit_group([](const void* own, handler& group) { (*static_cast<decltype(&call)>(own))(group); },
                        &call, where);
  }
  /// Both queues have the same device, so the second could do no better.
  template <class Describe>
  event submit(Describe&& describe, const queue& /*secondary*/, origin where = origin::here()) {
    return submit(describe, where);
  }

  void wait(origin where = origin::here()) const;
  void wait_and_throw(origin where = origin::here()) const;
  void throw_asynchronous() const;
  void khr_flush() const;

  // Each shortcut comes with and without events, which stand between its two lists of parameters.
  // NOLINTBEGIN(bugprone-macro-parentheses)
#define DAGWRIGHT_SHORTCUT(head, name, before, after, call)                                      \
  DAGWRIGHT_UNPACK head event name(DAGWRIGHT_UNPACK before DAGWRIGHT_UNPACK after origin where = \
                                       origin::here()) {                                         \
    return submit([&](handler& group) { group.call; }, where);                                   \
  }                                                                                              \
  DAGWRIGHT_UNPACK head event name(DAGWRIGHT_UNPACK before detail::events earlier,               \
                                   DAGWRIGHT_UNPACK after origin where = origin::here()) {       \
    return submit(                                                                               \
        [&](handler& group) {                                                                    \
          group.depends_on(earlier);                                                             \
          group.call;                                                                            \
        },                                                                                       \
        where);                                                                                  \
  }
#define DAGWRIGHT_RANGE_SHORTCUTS(dimensions)                                                             \
  DAGWRIGHT_SHORTCUT((template <class Name = void, class Kernel>), parallel_for,                          \
                     (range<dimensions> extent, ), (const Kernel& kernel, ),                              \
                     parallel_for<Name>(extent, kernel))                                                  \
  DAGWRIGHT_SHORTCUT((template <class Name = void, class Kernel, class Offset>                            \
                      requires std::is_same_v<Offset, id<dimensions>>),                                   \
                     parallel_for, (range<dimensions> extent, Offset offset, ), (const Kernel& kernel, ), \
                     parallel_for<Name>(extent, offset, kernel))
  // NOLINTEND(bugprone-macro-parentheses)
  // clang-format off
  DAGWRIGHT_SHORTCUT((template <class Name = void, class Kernel>), single_task, (), (const Kernel& kernel, ),
                     single_task<Name>(kernel))
  DAGWRIGHT_RANGE_SHORTCUTS(1)
  DAGWRIGHT_RANGE_SHORTCUTS(2)
  DAGWRIGHT_RANGE_SHORTCUTS(3)
  DAGWRIGHT_SHORTCUT((template <class Name = void, int Dimensions, class Kernel>), parallel_for,
                     (nd_range<Dimensions> space, ), (const Kernel& kernel, ), parallel_for<Name>(space, kernel))
  DAGWRIGHT_SHORTCUT((), memcpy, (void* to, const void* from, size_t bytes, ), (), memcpy(to, from, bytes))
  DAGWRIGHT_SHORTCUT((), memset, (void* to, int value, size_t bytes, ), (), memset(to, value, bytes))
  DAGWRIGHT_SHORTCUT((template <class T>), copy, (const T* from, T* to, size_t count, ), (), copy(from, to, count))
  DAGWRIGHT_SHORTCUT((template <class T>), fill, (void* to, const T& pattern, size_t count, ), (),
                     fill(to, pattern, count))
  DAGWRIGHT_SHORTCUT((), prefetch, (const void* memory, size_t bytes, ), (), prefetch(memory, bytes))
  DAGWRIGHT_SHORTCUT((), mem_advise, (const void* memory, size_t bytes, int advice, ), (),
                     mem_advise(memory, bytes, advice))
  DAGWRIGHT_SHORTCUT((template <DAGWRIGHT_PARAMETERS_OF(From), class To>), copy,
                     (const DAGWRIGHT_ACCESSOR(From)& from, To to, ), (), copy(from, to))
  DAGWRIGHT_SHORTCUT((template <class From, DAGWRIGHT_PARAMETERS_OF(To)>), copy,
                     (const From* from, const DAGWRIGHT_ACCESSOR(To)& to, ), (), copy(from, to))
  DAGWRIGHT_SHORTCUT((template <class From, DAGWRIGHT_PARAMETERS_OF(To)>), copy,
                     (const std::shared_ptr<From>& from, const DAGWRIGHT_ACCESSOR(To)& to, ), (), copy(from, to))
  DAGWRIGHT_SHORTCUT((template <DAGWRIGHT_PARAMETERS_OF(To)>), fill,
                     (const DAGWRIGHT_ACCESSOR(To)& to, const std::type_identity_t<To>& pattern, ), (), fill(to, pattern))
  DAGWRIGHT_SHORTCUT((template <DAGWRIGHT_PARAMETERS_OF(From)>), update_host,
                     (const DAGWRIGHT_ACCESSOR(From)& source, ), (), update_host(source))
#undef DAGWRIGHT_RANGE_SHORTCUTS
#undef DAGWRIGHT_SHORTCUT

  event ext_oneapi_submit_barrier(origin where = origin::here());
  // clang-format on
  event ext_oneapi_submit_barrier(detail::events earlier, origin where = origin::here());

  size_t identity(detail::internal /*key*/) const { return reinterpret_cast<size_t>(state_.get()); }
  const property_list& properties(detail::internal key) const;

 private:
  event submit_group(void (*describe)(const void*, handler&), const void* own, origin where);

  std::shared_ptr<detail::queue_state> state_;
};

namespace info::queue {
DAGWRIGHT_DESCRIPTOR(queue, context, sycl::context)
DAGWRIGHT_DESCRIPTOR(queue, device, sycl::device)
}  // namespace info::queue

}  // namespace sycl
