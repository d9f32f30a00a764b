#pragma once

#include <cstdint>
#include <vector>

#include "timeline.hpp"

namespace dagwright::scenarios::importing {

/// A stretch in which a submitting thread attended to the device, other than by giving it work.
struct HostWait {
  enum class Kind : std::uint8_t {
    synchronise,   ///< It asked to wait.
    blocked_call,  ///< A call that is for something else waited.
    poll,
    queries,     ///< It asked, and went on whatever the answer.
    full_queue,  ///< A call waited for room in a stream.
  };

  Kind kind{};
  Moment moment;  ///< After the submission of all that it awaits.
  std::uint32_t thread = 0;
  Interval on_host;
  std::vector<CommandIndex> awaited;
  std::size_t queries = 0;
};

/// In order of their moments.
std::vector<HostWait> find_host_waits(const Timeline& timeline);

/// Whether the command is a copy whose call waited for it.
bool blocks_its_caller(const TimedCommand& command);

}  // namespace dagwright::scenarios::importing
