#pragma once

#include <sys/types.h>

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

/// Nothing unless all the process's threads, apart from these and the service threads, sleep until another
/// wakes them. Two equal answers mean that none woke in between.
std::optional<std::uint64_t> sleep_of_all_but(const std::set<pid_t>& excepted);

}  // namespace dagwright
