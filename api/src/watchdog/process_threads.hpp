#pragma once

#include <sys/types.h>

#include <chrono>
#include <cstdint>
#include <optional>
#include <set>

namespace dagwright {

/// Threads that start during its life are a driver's or the watchdog's, so they run none of the program's
/// code.
class ServiceThreadScope {
 public:
  ServiceThreadScope();
  ServiceThreadScope(const ServiceThreadScope&) = delete;
  ServiceThreadScope& operator=(const ServiceThreadScope&) = delete;
  ~ServiceThreadScope();

 private:
  std::set<pid_t> before_;
};

/// Tells, from one look to the next, for how long the process's threads have all slept until another wakes
/// them. Service threads do not count.
class ProcessSleep {
 public:
  std::chrono::nanoseconds look(const std::set<pid_t>& excepted = {});
  void restart() { last_.reset(); }

 private:
  std::optional<std::uint64_t> last_;
  std::chrono::steady_clock::time_point began_at_;
};

}  // namespace dagwright
