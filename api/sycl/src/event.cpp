#include "event_details.hpp"
#include "failure.hpp"
#include "profile.hpp"
#include "session.hpp"

namespace sycl {

using detail::Session;
using detail::to_runtime;

namespace {

/// Those of its own queue, and of the queues of the events that it was given.
void deliver_errors(const event& complete) {
  const std::shared_ptr<detail::event_details>& details = complete.details({});
  if (!details) return;
  for (const detail::Dependency& earlier : details->dependencies) earlier.errors->deliver();
  details->errors->deliver();
}

}  // namespace

std::vector<event> event::get_wait_list() const {
  std::vector<event> listed;
  if (!details_) return listed;
  for (const detail::Dependency& earlier : details_->dependencies) {
    std::shared_ptr<detail::event_details> details = earlier.details.lock();
    if (!details)
      details =
          std::make_shared<detail::event_details>(detail::event_details{earlier.errors, earlier.profile});
    listed.emplace_back(earlier.token, std::move(details));
  }
  return listed;
}

void event::wait(detail::origin where) const {
  if (token_.command == 0) return;
  detail::translating([&] { Session::get().runtime().wait(to_runtime(token_), to_runtime(where)); });
}

void event::wait_and_throw(detail::origin where) const {
  wait(where);
  deliver_errors(*this);
}

void event::wait(const std::vector<event>& events, detail::origin where) {
  for (const event& awaited : events) awaited.wait(where);
}

void event::wait_and_throw(const std::vector<event>& events, detail::origin where) {
  wait(events, where);
  for (const event& awaited : events) deliver_errors(awaited);
}

detail::events::events(const std::vector<event>& list) : events({}, list.data(), list.size()) {}

info::event_command_status info::event::command_execution_status::of(const sycl::event& asked) {
  const bool is_complete = asked.token({}).command == 0 || detail::translating([&] {
                             return Session::get().runtime().is_complete(to_runtime(asked.token({})));
                           });
  return is_complete ? event_command_status::complete : event_command_status::submitted;
}

std::uint64_t detail::time_of(const event& profiled, moment wanted, origin where) {
  const std::shared_ptr<event_details>& details = profiled.details({});
  if (!details || !details->profile) fail(errc::invalid, "the event's queue was not given enable_profiling");
  if (wanted == moment::submit) return details->profile->submitted_ns();
  profiled.wait(where);
  const dagwright::rules::Interval interval = translating([&] { return details->profile->read(); });
  return wanted == moment::start ? interval.begin_ns : interval.end_ns;
}

}  // namespace sycl
