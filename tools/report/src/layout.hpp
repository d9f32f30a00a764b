#pragma once

#include <optional>
#include <string>
#include <vector>

#include "dagwright/rules/timeline.hpp"

namespace dagwright::report {

/// A timeline's window as tracks of named slices, whose times count from its start.
struct Layout {
  enum class Style : std::uint8_t { kernel, transfer, host_task, submission, query, call, wait };

  struct Slice {
    rules::Interval time;
    std::uint32_t name = 0;  ///< In `names`.
    Style style{};
    std::uint32_t command = rules::Timeline::none;
    std::uint32_t row = 0;  ///< The first in its track that is free.
  };

  struct Track {
    std::string name;
    std::optional<DeviceId> device;  ///< None for the host.
    bool nests = false;              ///< A slice that overlaps another lies within it.
    std::vector<Slice> slices{};     ///< By their start, the longest first.
  };

  /// Where and when a command was submitted or ran.
  struct Spot {
    std::uint32_t track = rules::Timeline::none;
    std::uint32_t row = 0;
    Nanoseconds time_ns = 0;
  };

  struct Arrow {
    Spot from;
    Spot to;
  };

  std::vector<std::string> names;
  std::vector<Track> tracks;  ///< Some may be empty.
  std::vector<Arrow> arrows;  ///< By command.
};

inline constexpr std::array<std::string_view, 7> style_names{
    "kernel", "transfer", "host task", "submission", "query", "driver call", "wait"};

Layout lay_out(const rules::Timeline& timeline);

}  // namespace dagwright::report
