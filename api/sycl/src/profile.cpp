#include "profile.hpp"

#include <deque>

#include "session.hpp"

namespace sycl::detail {
namespace {

struct Timers {
  dagwright::DeviceTimer timer{Session::get().runtime().world(), {}};
  std::mutex mutex;
  std::deque<std::shared_ptr<Profile>> running;
};

Timers& timers() {
  static auto* const kept = new Timers;
  return *kept;
}

}  // namespace

Profile::Profile() : submitted_ns_(Session::get().runtime().world().platform.now()) {}

dagwright::Stopwatch& Profile::stopwatch() {
  timing_ = timers().timer.make_stopwatch();
  return *timing_;
}

void Profile::keep_while_timed(std::shared_ptr<Profile> profile) {
  const std::scoped_lock lock(timers().mutex);
  std::deque<std::shared_ptr<Profile>>& running = timers().running;
  running.push_back(std::move(profile));
  while (running.size() > 1 && running.front()->settle()) running.pop_front();
}

void Profile::set(dagwright::rules::Interval measured) {
  const std::scoped_lock lock(mutex_);
  interval_ = measured;
}

bool Profile::settle() {
  const std::scoped_lock lock(mutex_);
  if (!timing_) return true;
  if (!timing_->has_ended()) return false;
  interval_ = *timing_->read();
  timing_.reset();
  return true;
}

dagwright::rules::Interval Profile::read() {
  // The runtime may learn of the command's end a moment before the stopwatch has been told to stop.
  Session::get().runtime().world().platform.poll_until([&] { return settle(); });
  const std::scoped_lock lock(mutex_);
  return interval_;
}

}  // namespace sycl::detail
