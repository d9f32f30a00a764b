#pragma once

#include <string>
#include <vector>

#include "dagwright/policy.hpp"

namespace dagwright {

/// The shipped ones, `native` first, then those of the plug-ins. Throws `InputError`.
struct Schedulers {
  explicit Schedulers(const std::vector<std::string>& plugins);

  std::vector<SchedulerType> all;
  std::vector<std::string> plugged_in;  ///< Their names.
};

}  // namespace dagwright
