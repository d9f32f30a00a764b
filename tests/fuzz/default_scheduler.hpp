#pragma once

#include "dagwright/policy.hpp"

namespace dagwright::fuzz {

/// The policy `default`, without the API's library and the adapters that it would build.
inline SchedulerFactory default_scheduler() {
  const SchedulerType native = native_scheduler();
  OptionValues values;
  for (const OptionSpec& option : native.options) values[option.name] = option.default_value;
  return native.configure(values);
}

}  // namespace dagwright::fuzz
