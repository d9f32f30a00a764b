#pragma once

#include <initializer_list>
#include <memory>
#include <vector>

#include "sycl/scheduling/common.hpp"

namespace sycl {
namespace detail {

struct event_details;

/// The bytes of the runtime's event. All zeroes is complete.
struct event_token {
  std::uint64_t command = 0;
  std::uint64_t completion[2]{};
};

}  // namespace detail

class event : public detail::described<event> {
 public:
  event() : number_(detail::next_object_number()) {}
  event(const detail::event_token& token, std::shared_ptr<detail::event_details> details)
      : token_(token), details_(std::move(details)) {}

  /// The events that were given to `depends_on`, a shortcut or a barrier.
  std::vector<event> get_wait_list() const;

  void wait(detail::origin where = detail::origin::here()) const;
  void wait_and_throw(detail::origin where = detail::origin::here()) const;
  static void wait(const std::vector<event>& events, detail::origin where = detail::origin::here());
  static void wait_and_throw(const std::vector<event>& events, detail::origin where = detail::origin::here());

  template <class Descriptor>
  Descriptor::return_type get_profiling_info(detail::origin where = detail::origin::here()) const {
    return Descriptor::of(*this, where);
  }

  size_t identity(detail::internal /*key*/) const {
    return token_.command != 0 ? token_.command : ~size_t{number_};
  }
  const detail::event_token& token(detail::internal /*key*/) const { return token_; }
  const std::shared_ptr<detail::event_details>& details(detail::internal /*key*/) const { return details_; }

 private:
  detail::event_token token_;
  std::shared_ptr<detail::event_details> details_;
  unsigned number_ = 0;  ///< Tells apart those that have no command.
};

namespace detail {

/// A parameter that takes one event or a list of them.
class events {
 public:
  events() = default;
  events(const event& one) : events({}, &one, 1) {}
  events(std::initializer_list<event> list) : events({}, list.begin(), list.size()) {}
  events(const std::vector<event>& list);

  const event* begin() const { return first_; }
  const event* end() const { return first_ + count_; }

 private:
  events(internal /*key*/, const event* first, size_t count) : first_(first), count_(count) {}

  const event* first_ = nullptr;
  size_t count_ = 0;
};

enum class moment : std::uint8_t { submit, start, end };

/// In nanoseconds. For a start or an end it waits for the event.
std::uint64_t time_of(const event& profiled, moment wanted, origin where);

template <moment Wanted>
struct profiling_descriptor {
  using return_type = std::uint64_t;
  static return_type of(const event& profiled, origin where) { return time_of(profiled, Wanted, where); }
};

}  // namespace detail

namespace info {
enum class event_command_status : std::uint8_t { submitted, running, complete };
namespace event {
DAGWRIGHT_DESCRIPTOR(event, command_execution_status, event_command_status)
}
namespace event_profiling {
struct command_submit : detail::profiling_descriptor<detail::moment::submit> {};
struct command_start : detail::profiling_descriptor<detail::moment::start> {};
struct command_end : detail::profiling_descriptor<detail::moment::end> {};
}  // namespace event_profiling
}  // namespace info

}  // namespace sycl
