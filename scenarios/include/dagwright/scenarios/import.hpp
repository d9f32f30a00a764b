#pragma once

#include <cstddef>
#include <string>

#include "dagwright/ids.hpp"

namespace dagwright::scenarios {

struct ImportedTrace {
  std::string scenario;  ///< The text of a scenario file.
  std::size_t kernels = 0;
  std::size_t copies = 0;
  std::size_t fills = 0;
  std::size_t waits = 0;
  std::size_t queued_before_recording = 0;  ///< Operations whose host call is not in the trace.
  Nanoseconds device_span_ns = 0;
};

/// Reads a PyTorch profiler trace with one stream: plain or gzipped, CUDA or HIP. Throws `InputError`.
ImportedTrace import_trace(const std::string& path);

}  // namespace dagwright::scenarios
