#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "dagwright/formats/place.hpp"
#include "dagwright/rules/timeline.hpp"
#include "dagwright/runtime.hpp"

namespace dagwright::scenarios::importing {

using rules::Interval;

/// In the profiler's own numbers.
struct StreamKey {
  std::int64_t process = 0;
  std::int64_t id = 0;
  std::int64_t device = 0;

  auto operator<=>(const StreamKey&) const = default;  // NOLINT(modernize-use-nullptr): it has no pointer.
};

/// Within a process, a call shares its number with whatever it caused, and later calls have higher ones.
inline constexpr std::int64_t no_correlation = -1;

enum class OperationKind : std::uint8_t { kernel, copy, fill };

struct TracedOperation {
  OperationKind kind{};
  Interval on_device;
  StreamKey stream;
  std::int64_t correlation = no_correlation;
  std::uint32_t kernel = 0;  ///< From `Trace::kernel_named`.
  std::optional<std::size_t> bytes;
  MemoryKind from = MemoryKind::device;
  MemoryKind to = MemoryKind::device;
  bool between_devices = false;

  bool is_pageable() const { return from == MemoryKind::pageable || to == MemoryKind::pageable; }
};

enum class CallKind : std::uint8_t {
  other,
  graph_launch,
  synchronous_copy,
  device_sync,
  stream_sync,
  event_sync,
  free,
  query,
  event_record,
  stream_wait,
};

struct TracedCall {
  CallKind kind{};
  bool in_driver_api = false;
  Interval on_host;
  std::int64_t process = 0;
  std::int64_t thread = 0;
  std::int64_t correlation = no_correlation;

  /// For a function of the CUDA runtime, the CUDA driver or HIP, with any version suffix.
  static TracedCall named(std::string_view function);
};

/// The arguments of a synchronising call, as far as the profiler recorded them.
struct TracedSync {
  struct Event {
    StreamKey stream;
    std::int64_t correlation;  ///< Of the call that recorded it.
  };

  std::optional<StreamKey> stream;
  std::optional<Event> event;
};

/// A profile's records in any order, whatever wrote them.
class Trace {
 public:
  using CallKey = std::pair<std::int64_t, std::int64_t>;  ///< Process and correlation.

  explicit Trace(const std::string& path) : place(formats::Place::named(path)) {}

  /// These throw `InputError` at the limits on size and duration.
  void add(const TracedOperation& operation);
  void add(const TracedCall& call);
  std::uint32_t kernel_named(std::string_view name);

  const TracedSync* sync_of(const TracedCall& call) const;

  formats::Place place;
  std::string device_name;
  std::vector<TracedOperation> operations;
  std::vector<TracedCall> calls;
  std::map<CallKey, TracedSync> syncs;
  std::vector<std::string> kernel_names;

 private:
  void admit(Interval interval);

  std::map<std::string, std::uint32_t, std::less<>> kernels_;
  std::optional<Interval> extent_;
};

/// Time stamps are within this of zero, so that their differences cannot overflow.
inline constexpr Nanoseconds max_time_stamp_ns = 4'000'000'000'000'000'000;

Trace read_pytorch_trace(const std::string& path, std::string text);
Trace read_nsight_export(const std::string& path);

}  // namespace dagwright::scenarios::importing
