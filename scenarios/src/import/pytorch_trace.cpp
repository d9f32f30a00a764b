// The Chrome trace format as PyTorch's profiler (Kineto) writes it. A device operation and the host call that
// queued it share a `correlation` number.

#include <fmt/format.h>
#include <simdjson.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <set>
#include <unordered_map>

#include "dagwright/formats/expression.hpp"
#include "dagwright/formats/files.hpp"
#include "trace.hpp"

namespace dagwright::scenarios {
namespace {

namespace json = simdjson::dom;
using Kind = TracedOperation::Kind;

constexpr std::size_t max_trace_bytes = std::size_t{2} << 30;

bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

template <class T>
T value_or(simdjson::simdjson_result<json::element> field, T fallback) {
  T value{};
  return field.get(value) == simdjson::SUCCESS ? value : fallback;
}

/// Early versions of the profiler used the capitalised categories.
std::optional<Kind> kind_of(std::string_view category) {
  if (category == "kernel" || category == "Kernel") return Kind::kernel;
  if (category == "gpu_memcpy" || category == "Memcpy") return Kind::copy;
  if (category == "gpu_memset" || category == "Memset") return Kind::fill;
  return std::nullopt;
}

bool is_host_call(std::string_view category) {
  return category == "cuda_runtime" || category == "cuda_driver" || category == "Runtime";
}

bool blocks_for_device(std::string_view call) {
  return contains(call, "Synchronize") || call == "cudaFree" || call == "hipFree" ||
         (contains(call, "Memcpy") && !contains(call, "Async"));
}

/// From names such as "Memcpy HtoD (Pageable -> Device)".
void read_direction(std::string_view name, TracedOperation& copy) {
  const MemoryKind host = contains(name, "Pageable") ? MemoryKind::pageable : MemoryKind::pinned;
  if (contains(name, "Hto") || contains(name, "HostTo")) copy.from = host;
  if (contains(name, "toH") || contains(name, "ToHost")) copy.to = host;
}

class TraceReader {
 public:
  explicit TraceReader(const std::string& path) : place_(formats::Place::named(path)) {
    trace_.file_name = std::filesystem::path(path).filename();
  }

  void read(json::element event) {
    ++events_read_;
    const auto category = value_or<std::string_view>(event["cat"], "");
    const std::optional<Kind> kind = kind_of(category);
    if ((!kind && !is_host_call(category)) || value_or<std::string_view>(event["ph"], "") != "X") return;
    const Interval interval = interval_of(event);
    const auto name = value_or<std::string_view>(event["name"], "");
    const auto correlation = value_or<std::int64_t>(event["args"]["correlation"], -1);
    if (!kind) {
      const Call call{interval, value_or<std::int64_t>(event["tid"], 0)};
      if (correlation >= 0) calls_.emplace(correlation, call);
      if (blocks_for_device(name)) waits_.push_back(call);
      return;
    }
    TracedOperation operation{*kind, std::string(name), interval, std::nullopt, bytes_of(event)};
    if (kind == Kind::copy) read_direction(name, operation);
    streams_.emplace(
        value_or<std::int64_t>(event["args"]["device"], value_or<std::int64_t>(event["pid"], 0)),
        value_or<std::int64_t>(event["args"]["stream"], value_or<std::int64_t>(event["tid"], 0)));
    trace_.operations.push_back(std::move(operation));
    correlations_.push_back(correlation);
  }

  Trace finish() {
    if (trace_.operations.empty()) {
      fail(place_, "the trace holds no kernels, copies or fills; profile with ProfilerActivity.CUDA");
    }
    if (streams_.size() > 1) {
      fail(place_, fmt::format("the trace uses {} streams, and only traces with one can be imported",
                               streams_.size()));
    }
    std::set<std::int64_t> submitters;
    for (std::size_t index = 0; index < correlations_.size(); ++index) {
      const auto call = calls_.find(correlations_[index]);
      if (call == calls_.end()) continue;
      trace_.operations[index].call = call->second.interval;
      submitters.insert(call->second.thread);
    }
    // A thread that only watches, as a watchdog does, holds up no submission.
    for (const Call& wait : waits_) {
      if (submitters.contains(wait.thread)) trace_.waits.push_back(wait.interval);
    }
    std::stable_sort(trace_.operations.begin(), trace_.operations.end(),
                     [](const TracedOperation& one, const TracedOperation& other) {
                       return one.on_device.begin_ns < other.on_device.begin_ns;
                     });
    std::sort(trace_.waits.begin(), trace_.waits.end(),
              [](Interval one, Interval other) { return one.begin_ns < other.begin_ns; });
    return std::move(trace_);
  }

 private:
  struct Call {
    Interval interval;
    std::int64_t thread;
  };

  /// A kernel has none.
  std::size_t bytes_of(json::element event) const {
    const auto field = event["args"]["bytes"];
    if (field.error() != simdjson::SUCCESS) return 1;
    const auto bytes = value_or<double>(field, NAN);
    if (!(bytes >= 0 && bytes <= 1e15))
      fail(place_, fmt::format("event {} needs a number for bytes", events_read_));
    return static_cast<std::size_t>(bytes);
  }

  /// Times are microseconds, often since 1970, so they are made relative before they are scaled.
  Interval interval_of(json::element event) {
    const auto begin_us = value_or<double>(event["ts"], NAN);
    if (!epoch_us_) epoch_us_ = begin_us;
    const double begin_ns = (begin_us - *epoch_us_) * 1e3;
    const double duration_ns = value_or<double>(event["dur"], NAN) * 1e3;
    constexpr auto limit_ns = static_cast<double>(formats::max_time_ns) / 4;
    if (!(std::abs(begin_ns) < limit_ns && duration_ns >= 0 && duration_ns < limit_ns)) {
      fail(place_, fmt::format("event {} needs numbers for ts and dur, within 6 hours of the other events",
                               events_read_));
    }
    return {std::llround(begin_ns), std::llround(begin_ns) + std::llround(duration_ns)};
  }

  formats::Place place_;
  Trace trace_;
  std::vector<std::int64_t> correlations_;
  std::unordered_map<std::int64_t, Call> calls_;
  std::vector<Call> waits_;
  std::set<std::pair<std::int64_t, std::int64_t>> streams_;
  std::optional<double> epoch_us_;
  std::size_t events_read_ = 0;
};

}  // namespace

Trace read_pytorch_trace(const std::string& path) {
  const formats::Place place = formats::Place::named(path);
  const std::string text = formats::read_file(path, max_trace_bytes);
  if (text.empty()) fail(place, "the file is empty");

  json::parser parser;
  json::element root;
  if (const simdjson::error_code error = parser.parse(text).get(root); error != simdjson::SUCCESS) {
    fail(place, fmt::format("this is not a whole JSON file, as a PyTorch profiler trace is: {}",
                            simdjson::error_message(error)));
  }
  json::array events;
  if (root.get(events) != simdjson::SUCCESS && root["traceEvents"].get(events) != simdjson::SUCCESS) {
    fail(place, "this JSON has no traceEvents list, so it is not a PyTorch profiler trace");
  }
  TraceReader reader(path);
  for (const json::element event : events) reader.read(event);
  return reader.finish();
}

ImportedTrace import_trace(const std::string& path) { return write_scenario(read_pytorch_trace(path)); }

}  // namespace dagwright::scenarios
