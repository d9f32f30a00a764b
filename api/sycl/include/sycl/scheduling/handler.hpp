#pragma once

#include "sycl/kernel/memory_kernels.hpp"
#include "sycl/scheduling/accessor.hpp"
#include "sycl/scheduling/device_info.hpp"
#include "sycl/scheduling/event.hpp"
#include "sycl/scheduling/kernel_type.hpp"

namespace sycl {

/// It gives no native objects.
class interop_handle {
 public:
  explicit interop_handle(detail::internal /*key*/) {}
  backend get_backend() const noexcept { return detail::active_backend(); }
};

namespace detail {

/// The command that a handler is putting together.
class command_draft;

/// One end of a copy or fill: a region of a buffer, or else a pointer.
struct memory_end {
  buffer_state* buffer;
  size_t offset;
  const void* pointer;
};

struct host_work {
  virtual ~host_work() = default;
  virtual void run() = 0;

  std::shared_ptr<event_details> details;  ///< Of its event, from its submission.
};

template <class Callable>
struct host_work_of final : host_work {
  template <class Given>
  host_work_of(internal /*key*/, Given&& given) : callable(std::forward<Given>(given)) {}
  void run() override {
    if constexpr (std::is_invocable_v<Callable&>) {
      callable();
    } else {
      callable(interop_handle(internal{}));
    }
  }

  Callable callable;
};

template <class T>
concept any_accessor = requires(const T& given) { given.use(internal{}); };

}  // namespace detail

// The specification lets a program name these template parameters.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define DAGWRIGHT_PARAMETERS_OF(T) \
  class T, int T##Dimensions, access_mode T##Mode, target T##Target, access::placeholder T##IsPlaceholder
#define DAGWRIGHT_ACCESSOR(T) accessor<T, T##Dimensions, T##Mode, T##Target, T##IsPlaceholder>
// NOLINTEND(bugprone-macro-parentheses)

class handler {
 public:
  explicit handler(detail::command_draft& draft) : draft_(draft) {}
  handler(const handler&) = delete;
  handler& operator=(const handler&) = delete;

  template <detail::any_accessor Accessor>
  void require(const Accessor& placeholder) {
    detail::require(*this, placeholder.use({}));
  }
  void depends_on(detail::events earlier);

  template <class Name = void, class Kernel>
  void single_task(const Kernel& kernel) {
    launch<Name, detail::task_body<std::decay_t<Kernel>>>(1, 0, kernel);
  }

  // A range's dimensions are spelled out, so that a number or a braced list converts.
#define DAGWRIGHT_PARALLEL_FOR(dimensions)                                                          \
  template <class Name = void, class Kernel>                                                        \
  void parallel_for(range<dimensions> extent, const Kernel& kernel) {                               \
    parallel_for<Name>(extent, id<dimensions>(), kernel);                                           \
  }                                                                                                 \
  template <class Name = void, class Kernel>                                                        \
  void parallel_for(range<dimensions> extent, id<dimensions> offset, const Kernel& kernel) {        \
    launch<Name, detail::range_body<dimensions, Kernel>>(count(extent), 0, extent, offset, kernel); \
  }
  DAGWRIGHT_PARALLEL_FOR(1)
  DAGWRIGHT_PARALLEL_FOR(2)
  DAGWRIGHT_PARALLEL_FOR(3)
#undef DAGWRIGHT_PARALLEL_FOR

  template <class Name = void, class Kernel, int Dimensions>
  void parallel_for(nd_range<Dimensions> space, const Kernel& kernel) {
    const range<Dimensions> local = space.get_local_range();
    range<Dimensions> groups;
    if (count(space.get_global_range()) != 0) {
      check_group_size(count(local));
      groups = space.get_group_range();
      if (groups * local != space.get_global_range())
        detail::fail(errc::nd_range, "the global range is not a multiple of the local range");
    }
    launch<Name, detail::nd_body<Dimensions, Kernel>>(groups.size(), local.size(), groups, local,
                                                      space.get_offset(), kernel);
  }

  template <class Name = void, class Kernel, int Dimensions>
  void parallel_for_work_group(range<Dimensions> groups, const Kernel& kernel) {
    parallel_for_work_group<Name>(groups, range<Dimensions>() + 1, kernel);
  }
  template <class Name = void, class Kernel, int Dimensions>
  void parallel_for_work_group(range<Dimensions> groups, range<Dimensions> local, const Kernel& kernel) {
    if (count(groups) != 0) check_group_size(count(local));
    launch<Name, detail::hierarchical_body<Dimensions, Kernel>>(groups.size(), 1, groups, local, kernel);
  }

  template <class Callable>
  void host_task(Callable&& callable) {
    using stored = std::decay_t<Callable>;
    // Accessors learn their addresses by being copied, and moving a container would not reach them.
    using passed = std::conditional_t<std::is_copy_constructible_v<stored>, const stored&, Callable&&>;
    const capture scope(draft_, capture::for_host_task);
    set_host_task(new detail::host_work_of<stored>({}, static_cast<passed>(callable)));
  }

  void memcpy(void* to, const void* from, size_t bytes) {
    set_copy({nullptr, 0, from}, {nullptr, 0, to}, bytes);
  }
  template <class T>
  void copy(const T* from, T* to, size_t count) {
    memcpy(to, from, count * sizeof(T));
  }
  void memset(void* to, int value, size_t bytes) { fill(to, static_cast<unsigned char>(value), bytes); }
  template <class T>
  void fill(void* to, const T& pattern, size_t count) {
    if (set_fill({nullptr, 0, to}, count * sizeof(T), &pattern, sizeof(T))) return;
    parallel_for(count, detail::fill_kernel(raw<T>(to), &pattern));
  }
  /// Hints, which only keep their place among the other commands.
  void prefetch(const void* /*memory*/, size_t /*bytes*/) { set_nothing(); }
  void mem_advise(const void* /*memory*/, size_t /*bytes*/, int /*advice*/) { set_nothing(); }

  template <DAGWRIGHT_PARAMETERS_OF(From), class T>
  void copy(const DAGWRIGHT_ACCESSOR(From) & from, T* to) {
    copy_between(from, raw<From>(to), from.byte_size());
  }
  template <class T, DAGWRIGHT_PARAMETERS_OF(To)>
  void copy(const T* from, const DAGWRIGHT_ACCESSOR(To) & to) {
    copy_between(raw<To>(from), writable(to), to.byte_size());
  }
  template <DAGWRIGHT_PARAMETERS_OF(From), class T>
  void copy(const DAGWRIGHT_ACCESSOR(From) & from, const std::shared_ptr<T>& to) {
    copy(from, to.get());
    keep_until_complete(to);
  }
  template <class T, DAGWRIGHT_PARAMETERS_OF(To)>
  void copy(const std::shared_ptr<T>& from, const DAGWRIGHT_ACCESSOR(To) & to) {
    copy(from.get(), to);
    keep_until_complete(from);
  }
  template <DAGWRIGHT_PARAMETERS_OF(From), DAGWRIGHT_PARAMETERS_OF(To)>
  void copy(const DAGWRIGHT_ACCESSOR(From) & from, const DAGWRIGHT_ACCESSOR(To) & to) {
    if (to.byte_size() < from.byte_size()) detail::fail(errc::invalid, "a copy's destination is too small");
    copy_between(from, writable(to), from.byte_size());
  }
  template <DAGWRIGHT_PARAMETERS_OF(To)>
  void fill(const DAGWRIGHT_ACCESSOR(To) & to, const std::type_identity_t<To>& pattern) {
    const detail::memory_end end = end_of(writable(to));
    if (is_contiguous(to) && set_fill(end, to.byte_size(), &pattern, sizeof pattern)) return;
    parallel_for(to.size(), detail::fill_kernel(to, &pattern));
  }
  template <DAGWRIGHT_PARAMETERS_OF(From)>
  void update_host(const DAGWRIGHT_ACCESSOR(From) & source) {
    require(source);
    set_update_host();
  }

  /// The queue's later commands wait for its earlier ones, or else for these events.
  void ext_oneapi_barrier();
  void ext_oneapi_barrier(detail::events earlier);

  detail::command_draft& draft(detail::internal /*key*/) const { return draft_; }

 private:
  /// While it lives, the accessors that this thread copies learn their addresses.
  class capture {
   public:
    enum purpose : std::uint8_t { for_host_task, for_kernel, for_kernel_with_groups };
    capture(detail::command_draft& draft, purpose given);
    capture(const capture&) = delete;
    capture& operator=(const capture&) = delete;
    ~capture();
  };

  template <class T>
  static auto* raw(const void* elements) {
    return static_cast<detail::raw_element<sizeof(T)>*>(const_cast<void*>(elements));
  }
  template <class Accessor>
  static const Accessor& writable(const Accessor& to) {
    static_assert(!std::is_const_v<typename Accessor::value_type>, "a read-only accessor is no destination");
    return to;  // NOLINT(bugprone-return-const-ref-from-parameter)
  }

  template <int Dimensions>
  static size_t count(range<Dimensions> extent) {
    return Dimensions == 1 ? extent[0] : detail::bytes_of(&extent[0], Dimensions, 1);
  }
  static void check_group_size(size_t items);

  /// `group_threads` is 0 for a kernel with no work-groups.
  template <class Name, class Body, class... Members>
  void launch(size_t units, size_t group_threads, const Members&... members) {
    if (units == 0) return set_nothing();
    detail::kernel_type& type = detail::kernel_type_of<Name, Body>();
    const capture scope(draft_, Body::has_groups ? capture::for_kernel_with_groups : capture::for_kernel);
    if constexpr (!detail::moves_as_bytes<Body>) {
      if (detail::active_backend() == backend::host)
        return set_kernel(type, new Body{members...}, units, group_threads);
    }
    const Body body{members...};
    set_kernel(type, &body, units, group_threads);
  }

  template <class End>
  static bool is_contiguous(const End& end) {
    if constexpr (std::is_pointer_v<End>) {
      return true;
    } else {
      return end.region({}).is_contiguous;
    }
  }
  template <class End>
  detail::memory_end end_of(const End& end) {
    if constexpr (std::is_pointer_v<End>) {
      return {nullptr, 0, end};
    } else {
      require(end);
      const detail::buffer_region region = end.region({});
      return {region.buffer, region.offset, nullptr};
    }
  }

  template <class From, class To>
  void copy_between(const From& from, const To& to, size_t bytes) {
    const detail::memory_end source = end_of(from);
    const detail::memory_end destination = end_of(to);
    if (is_contiguous(from) && is_contiguous(to)) return set_copy(source, destination, bytes);
    const detail::copy_kernel<From, To> kernel{from, to};
    const size_t steps = bytes / kernel.step_bytes;
    if (device_reaches(source) && device_reaches(destination)) return parallel_for(steps, kernel);
    host_task([kernel, steps] {
      for (size_t step = 0; step < steps; ++step) kernel(step);
    });
  }

  /// On the host, it takes over a body that does not move as bytes. Otherwise it copies the body.
  void set_kernel(detail::kernel_type& type, const void* body, size_t units, size_t group_threads);
  /// Takes over the work.
  void set_host_task(detail::host_work* work);
  void set_copy(const detail::memory_end& from, const detail::memory_end& to, size_t bytes);
  /// False if it takes a kernel.
  bool set_fill(const detail::memory_end& to, size_t bytes, const void* pattern, size_t pattern_bytes);
  void set_update_host();
  void set_nothing();
  void keep_until_complete(std::shared_ptr<const void> memory);
  static bool device_reaches(const detail::memory_end& end);

  detail::command_draft& draft_;
};

}  // namespace sycl
