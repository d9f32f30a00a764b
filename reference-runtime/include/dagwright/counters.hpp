#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "dagwright/ids.hpp"

namespace dagwright {

/// The runtime's own work. A cost model prices each kind.
enum class Work : std::uint8_t {
  submit,
  access,
  edge,
  walk_visit,
  list_scan,
  cache_lookup,
  argument_byte,
  retire,
  player_step,
  bypass,   ///< A command that went to a lane without entering the graph.
  batched,  ///< A command launched as part of a batch.
  pause,  ///< Back-pressure. Charged just before a wait for the device, it excuses that wait in a submission.
};

inline constexpr std::array<std::string_view, 12> work_names{
    "submits",        "accesses", "edges",        "walk_visits", "list_scans", "cache_lookups",
    "argument_bytes", "retires",  "player_steps", "bypassed",    "batched",    "pauses"};

enum class DriverCall : std::uint8_t {
  launch,
  batch_launch,
  batch_instantiate,
  copy,
  fill,
  event_create,
  event_record,
  event_query,
  event_wait,
  stream_create,
  stream_wait,
  stream_query,
  stream_synchronize,
  flush,
  allocate,
  free,
  compile,
};

inline constexpr std::array<std::string_view, 17> driver_call_names{
    "launch",       "batch_launch", "batch_instantiate",  "copy",       "fill",
    "event_create", "event_record", "event_query",        "event_wait", "stream_create",
    "stream_wait",  "stream_query", "stream_synchronize", "flush",      "allocate",
    "free",         "compile"};

constexpr bool is_query(DriverCall call) {
  return call == DriverCall::event_query || call == DriverCall::stream_query;
}
constexpr bool is_wait(DriverCall call) {
  return call == DriverCall::event_wait || call == DriverCall::stream_synchronize;
}

template <class Kind, std::size_t Kinds>
struct Counts {
  std::array<std::uint64_t, Kinds> values{};

  std::uint64_t& operator[](Kind kind) { return values[index_of(kind)]; }
  std::uint64_t operator[](Kind kind) const { return values[index_of(kind)]; }
  bool operator==(const Counts&) const = default;

  Counts& operator+=(const Counts& other) {
    for (std::size_t kind = 0; kind < Kinds; ++kind) values[kind] += other.values[kind];
    return *this;
  }

  Counts operator-(const Counts& earlier) const {
    Counts difference;
    for (std::size_t kind = 0; kind < Kinds; ++kind)
      difference.values[kind] = values[kind] - earlier.values[kind];
    return difference;
  }
};

using WorkCounts = Counts<Work, work_names.size()>;
using DriverCallCounts = Counts<DriverCall, driver_call_names.size()>;

}  // namespace dagwright
