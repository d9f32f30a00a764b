#pragma once

#include <vector>

#include "dagwright/policy.hpp"
#include "dagwright/version.hpp"

namespace dagwright {

/// What a plug-in adds. No name may be taken already.
struct Extensions {
  std::vector<SchedulerType> schedulers;  ///< Each is also a policy of its name, with its default options.
  Placements placements;                  ///< For the option `placement` of `native` and `acpp`.
};

/// The version comes first, so that it can be read whatever else has changed.
struct Plugin {
  const char* built_for = version;
  Extensions (*extensions)() = nullptr;
};

}  // namespace dagwright

/// A plug-in defines this. It is a shared library, built against the headers of the release that loads it.
extern "C" [[gnu::visibility("default")]] const dagwright::Plugin dagwright_plugin;
