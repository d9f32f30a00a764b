#pragma once

#include <memory>
#include <mutex>

#include "device_timer.hpp"

namespace sycl::detail {

/// The times of one command of a profiling queue, on the platform's clock. Any thread may call it.
class Profile {
 public:
  Profile();

  dagwright::Nanoseconds submitted_ns() const { return submitted_ns_; }

  /// For a command of the device's. Once that is submitted, call `keep_while_timed`.
  dagwright::Stopwatch& stopwatch();
  static void keep_while_timed(std::shared_ptr<Profile> profile);
  /// For a host task.
  void set(dagwright::rules::Interval measured);

  /// Once the command is complete.
  dagwright::rules::Interval read();

 private:
  /// Reads the stopwatch and frees it, if it has ended.
  bool settle();

  dagwright::Nanoseconds submitted_ns_;
  std::mutex mutex_;
  std::unique_ptr<dagwright::DeviceTimer::Timing> timing_;
  dagwright::rules::Interval interval_{};
};

}  // namespace sycl::detail
