#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "dagwright/runtime.hpp"
#include "dagwright/scenarios/import.hpp"

namespace dagwright::scenarios {

struct Interval {
  Nanoseconds begin_ns = 0;
  Nanoseconds end_ns = 0;
};

struct TracedOperation {
  enum class Kind : std::uint8_t { kernel, copy, fill };

  Kind kind{};
  std::string name;
  Interval on_device;
  std::optional<Interval> call;  ///< None if it was queued before recording began.
  std::size_t bytes = 0;
  MemoryKind from = MemoryKind::device;
  MemoryKind to = MemoryKind::device;
};

/// One stream of a profile, whatever recorded it. Both lists are in order of time.
struct Trace {
  std::string file_name;
  std::vector<TracedOperation> operations;
  std::vector<Interval> waits;  ///< Host calls that block for the device.
};

Trace read_pytorch_trace(const std::string& path);
ImportedTrace write_scenario(const Trace& trace);

}  // namespace dagwright::scenarios
