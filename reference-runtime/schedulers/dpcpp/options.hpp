#pragma once

#include <cstddef>
#include <cstdint>

#include "dagwright/scheduling/common_options.hpp"
#include "dagwright/seams/shared_mutex.hpp"

namespace dagwright::dpcpp {

/// How the commands behind a host task come to be enqueued. All but the last put a blocked empty command
/// behind each host task, and walk back from the leaves of its buffers when it ends.
enum class Release : std::uint8_t {
  walk_all,         ///< Tries every memory edge, with no visited set.
  early_exit,       ///< Stops at a blocked command, and at the first edge that fails.
  through_blocked,  ///< Walks a blocked command's edges too, and stops at the first that fails.
  host_deps,        ///< As `early_exit`, and also walks the host events.
  blocked_users,    ///< Walks events; a command registers with the first unfinished host task that it meets.
};

enum class Shortcuts : std::uint8_t {
  waiting,    ///< Always skip the graph, and wait in the caller for what the driver cannot order.
  when_safe,  ///< Skip it only if the driver can order every dependency.
  never,
};

struct Options {
  Release release = Release::blocked_users;
  Shortcuts shortcuts = Shortcuts::when_safe;
  std::size_t leaf_limit = 0;
  SharedMutex::Preference lock_preference = SharedMutex::Preference::readers;
  CommonOptions common;

  bool has_blocked_users() const { return release == Release::blocked_users; }
};

}  // namespace dagwright::dpcpp
