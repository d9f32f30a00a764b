#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "dagwright/rules/timeline.hpp"

namespace dagwright::report {

/// What time went on.
enum class Cause : std::uint8_t {
  kernel,
  transfer,
  host_task,   ///< Or a host accessor that was held.
  host_work,   ///< The program's own, between its calls.
  submission,  ///< The runtime and the driver's calls, until the device has the command.
  queries,     ///< Asking the driver what is complete.
  dependency,  ///< From one operation's end to the start of one that follows it, and other devices' work.
  latency,     ///< Until the device sees a call, or the host an end.
};

inline constexpr std::array<std::string_view, 8> cause_names{"kernels",    "copies and fills", "host task",
                                                             "host work",  "submission",       "queries",
                                                             "dependency", "latency"};

using TimeByCause = std::array<Nanoseconds, cause_names.size()>;

/// The part of the timeline that is shown: what was played, or else all of it.
rules::Interval window_of(const rules::Timeline& timeline);

struct DeviceIdleness {
  struct Gap {
    rules::Interval time;
    Cause chief_cause{};
  };

  DeviceId device{};
  TimeByCause idle_ns{};  ///< It adds up to the gaps.
  std::vector<Gap> gaps;
};

/// For each device that ran something, why it ran nothing for the rest of the window.
std::vector<DeviceIdleness> explain_idleness(const rules::Timeline& timeline);

struct CriticalPath {
  struct Link {
    rules::Interval time;
    Cause cause{};
    std::uint32_t command = rules::Timeline::none;  ///< That ran, or that was on its way.
  };

  std::vector<Link> links;  ///< In order, end to end over the window.
  TimeByCause time_ns{};
};

/// Goes back from the last command to end, each time to whatever let it start last: a command that it
/// follows, the one before it in its stream, or its own submission, and from there along its thread to a
/// wait.
CriticalPath find_critical_path(const rules::Timeline& timeline);

}  // namespace dagwright::report
