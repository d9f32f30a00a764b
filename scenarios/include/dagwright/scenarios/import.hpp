#pragma once

#include <cstddef>
#include <string>

#include "dagwright/ids.hpp"

namespace dagwright::scenarios {

struct ImportedTrace {
  std::string scenario;  ///< The text of a scenario file.
  std::string model;     ///< The text of a model file with the costs seen in the trace.

  std::size_t kernels = 0;
  std::size_t copies = 0;
  std::size_t fills = 0;
  std::size_t streams = 0;
  std::size_t devices = 0;
  std::size_t host_threads = 0;        ///< Those that called the driver.
  std::size_t submitting_threads = 0;  ///< Those that queued device work, which are the scenario's.
  std::size_t graph_launches = 0;
  std::size_t queries = 0;
  std::size_t waits = 0;
  std::size_t recorded_edges = 0;
  std::size_t inferred_edges = 0;
  std::size_t queued_before_recording = 0;  ///< Operations whose host call came before the trace's first.
  std::size_t steps = 0;                    ///< As written, with repetition folded.
  Nanoseconds device_span_ns = 0;
  Nanoseconds first_launch_ns = 0;  ///< Host time that kernels' first launches took beyond the usual.
  Nanoseconds stall_ns = 0;         ///< Time that streams stood still for no recorded reason, added up.
};

/// Reads a PyTorch profiler trace (plain or gzipped, CUDA or HIP) or an Nsight Systems SQLite export. Throws
/// `InputError`.
ImportedTrace import_trace(const std::string& path);

}  // namespace dagwright::scenarios
