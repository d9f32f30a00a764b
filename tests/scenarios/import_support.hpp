#pragma once

#include <fmt/format.h>

#include <string>
#include <vector>

#include "dagwright/scenarios/import.hpp"
#include "support/scenarios.hpp"

namespace dagwright::test {

inline scenarios::ImportedTrace import_text(const std::string& text) {
  return scenarios::import_trace(TemporaryFolder().write("trace.json", text));
}

/// Writes a trace as PyTorch's profiler does. Times are microseconds from its start.
struct MadeTrace {
  struct Span {
    int begin_us;
    int end_us;
  };

  /// Returns the call's correlation number.
  int call(const std::string& function, Span span) {
    add("cuda_runtime", function, span, fmt::format(R"("correlation": {})", ++correlation));
    return correlation;
  }

  /// Caused by the latest call.
  void operation(const char* category, const std::string& name, Span span, int stream = 7, int bytes = 64) {
    add(category, name, span,
        fmt::format(R"("correlation": {}, "device": {}, "stream": {}, "bytes": {})", correlation, device,
                    stream, bytes));
  }

  /// With a call of 5 us.
  void launch(const std::string& name, int called_us, Span span, int stream = 7) {
    call("cudaLaunchKernel", {called_us, called_us + 5});
    operation("kernel", name, span, stream);
  }

  /// The arguments of the latest call.
  void sync_record(int stream, int awaited_stream = -1, int awaited_record = -1) {
    add("cuda_sync", "Sync", {0, 0},
        fmt::format(
            R"("correlation": {}, "device": {}, "stream": {}, "wait_on_stream": {}, "wait_on_cuda_event_record_corr_id": {})",
            correlation, device, stream, awaited_stream, awaited_record));
  }

  void add(const char* category, const std::string& name, Span span, const std::string& arguments) {
    events.push_back(fmt::format(
        R"({{"ph": "X", "cat": "{}", "name": "{}", "tid": {}, "ts": {}, "dur": {}, "args": {{{}}}}})",
        category, name, thread, 1'700'000'000'000'000 + span.begin_us, span.end_us - span.begin_us,
        arguments));
  }

  std::string text() const { return fmt::format(R"({{"traceEvents": [{}]}})", fmt::join(events, ",\n")); }
  scenarios::ImportedTrace import() const { return import_text(text()); }

  int thread = 1;
  int device = 0;
  int correlation = 0;
  std::vector<std::string> events;
};

/// Under `direct`, with the trace's own model.
inline studies::RunResult replay(const scenarios::ImportedTrace& imported,
                                 const formats::Overrides& params = {}) {
  const TemporaryFolder folder;
  return studies::run_scenario(scenarios::parse_scenario({"imported.yaml", imported.scenario}, params),
                               {{.policy = "direct", .model = folder.write("model.yaml", imported.model)}});
}

inline double span_us(const studies::RunResult& result) {
  return static_cast<double>(result.device_span_ns.value_or(0)) / 1e3;
}

}  // namespace dagwright::test
