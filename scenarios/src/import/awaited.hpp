#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "timeline.hpp"

namespace dagwright::scenarios::importing {

/// The commands that a synchronising call waited for: by the profiler's record of its arguments or, failing
/// that, by what was complete when it returned. `current_stream` is where its thread last submitted.
std::vector<CommandIndex> awaited_by(const Timeline& timeline, const TracedCall& call,
                                     std::uint32_t current_stream);

/// The process's last command to finish within `window`, of those submitted before that moment.
std::optional<CommandIndex> last_to_finish(const Timeline& timeline, std::int64_t process, Moment before,
                                           Interval window);

}  // namespace dagwright::scenarios::importing
