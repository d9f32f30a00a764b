// The Chrome trace format as PyTorch's profiler (Kineto) writes it. A file holds one process.

#include <fmt/format.h>

#include <algorithm>
#include <tuple>
#include <utility>

#include "chrome_events.hpp"
#include "trace.hpp"

namespace dagwright::scenarios::importing {
namespace {

/// Early versions of the profiler used the capitalised categories.
std::optional<OperationKind> operation_kind_of(std::string_view category) {
  if (category == "kernel" || category == "Kernel") return OperationKind::kernel;
  if (category == "gpu_memcpy" || category == "Memcpy") return OperationKind::copy;
  if (category == "gpu_memset" || category == "Memset") return OperationKind::fill;
  return std::nullopt;
}

bool is_host_call(std::string_view category) {
  return category == "cuda_runtime" || category == "cuda_driver" || category == "hip_runtime" ||
         category == "Runtime" || category == "runtime";
}

bool is_launch_arrow(const ChromeEvent& event) {
  return (event.phase == "s" || event.phase == "f") &&
         (event.category == "ac2g" || event.category == "async_gpu" || event.category == "async_cpu_to_gpu");
}

/// From names such as "Memcpy HtoD (Pageable -> Device)" and "CopyDeviceToHost".
void read_direction(std::string_view name, TracedOperation& copy) {
  const MemoryKind host = name.contains("Pageable") ? MemoryKind::pageable : MemoryKind::pinned;
  if (name.contains("Hto") || name.contains("HostTo")) copy.from = host;
  if (name.contains("toH") || name.contains("ToHost")) copy.to = host;
  copy.between_devices = name.contains("PtoP");
}

/// A stream that does not apply is -1, which some versions print unsigned.
std::optional<StreamKey> stream_in(std::string_view text, std::int64_t device) {
  const std::int64_t id = id_in(text, -1);
  return id < 0 || std::cmp_equal(id, UINT32_MAX) ? std::nullopt : std::optional(StreamKey{0, id, device});
}

class TraceReader {
 public:
  explicit TraceReader(Trace& trace) : trace_(trace) {}

  void read(const ChromeEvent& event) {
    if (is_launch_arrow(event)) arrows_.emplace_back(spot_of(event), id_in(event.flow, no_correlation));
    if (event.phase != "X") return;
    if (const std::optional<OperationKind> kind = operation_kind_of(event.category)) {
      read_operation(*kind, event);
    } else if (is_host_call(event.category)) {
      read_call(event);
    } else if (event.category == "cuda_sync") {
      read_sync(event);
    } else {
      return;
    }
    if (!event.disputed_key.empty())
      refuse(event, "has a duplicate key " + formats::quoted(event.disputed_key));
  }

  /// Older ROCm traces tie a call to its operation only by the arrow that a viewer draws between them.
  void follow_arrows() {
    if (uncorrelated_operations_.empty() && uncorrelated_calls_.empty()) return;
    const std::map<Spot, std::int64_t> arrows(arrows_.begin(), arrows_.end());
    const auto follow = [&](const std::vector<Uncorrelated>& uncorrelated, auto& records) {
      for (const auto& [spot, index] : uncorrelated) {
        if (const auto arrow = arrows.find(spot); arrow != arrows.end())
          records[index].correlation = arrow->second;
      }
    };
    follow(uncorrelated_operations_, trace_.operations);
    follow(uncorrelated_calls_, trace_.calls);
  }

 private:
  using Spot = std::tuple<std::int64_t, std::int64_t, Nanoseconds>;
  using Uncorrelated = std::pair<Spot, std::size_t>;

  static Spot spot_of(const ChromeEvent& event) {
    return {id_in(event.pid), id_in(event.tid), nanoseconds_in(event.begin_us).value_or(0)};
  }

  void read_operation(OperationKind kind, const ChromeEvent& event) {
    TracedOperation operation{
        kind,
        interval_of(event),
        {0, id_in(event.stream, id_in(event.tid)), id_in(event.device, id_in(event.pid))},
        id_in(event.correlation, no_correlation)};
    if (kind == OperationKind::kernel) {
      operation.kernel = trace_.kernel_named(event.name);
    } else {
      operation.bytes = bytes_of(event);
    }
    if (kind == OperationKind::copy) read_direction(event.name, operation);
    if (event.correlation.empty())
      uncorrelated_operations_.emplace_back(spot_of(event), trace_.operations.size());
    trace_.add(operation);
  }

  void read_call(const ChromeEvent& event) {
    TracedCall call = TracedCall::named(event.name);
    call.on_host = interval_of(event);
    call.thread = id_in(event.tid);
    call.correlation = id_in(event.correlation, no_correlation);
    if (event.correlation.empty()) uncorrelated_calls_.emplace_back(spot_of(event), trace_.calls.size());
    trace_.add(call);
  }

  void read_sync(const ChromeEvent& event) {
    const std::int64_t device = id_in(event.device, id_in(event.pid));
    TracedSync& sync = trace_.syncs[{0, id_in(event.correlation, no_correlation)}];
    sync.stream = stream_in(event.stream, device);
    if (const std::optional<StreamKey> awaited = stream_in(event.awaited_stream, device))
      sync.event = {*awaited, id_in(event.awaited_correlation, no_correlation)};
  }

  std::optional<std::size_t> bytes_of(const ChromeEvent& event) const {
    if (event.bytes.empty()) return std::nullopt;
    const double bytes = number_in(event.bytes).value_or(-1);
    if (!(bytes >= 0 && bytes <= 1e15)) refuse(event, "needs a number for bytes, from 0 to 1e15");
    return static_cast<std::size_t>(bytes);
  }

  Interval interval_of(const ChromeEvent& event) const {
    const std::optional<Nanoseconds> begin_ns = nanoseconds_in(event.begin_us);
    const Nanoseconds duration_ns = nanoseconds_in(event.duration_us).value_or(-1);
    if (!begin_ns || duration_ns < 0 || *begin_ns + duration_ns > max_time_stamp_ns) {
      refuse(event,
             "needs numbers for ts and dur, in microseconds, with dur not negative and no comma or overflow");
    }
    return {*begin_ns, *begin_ns + duration_ns};
  }

  [[noreturn]] void refuse(const ChromeEvent& event, std::string_view fault) const {
    fail(place_in(trace_.place, event.text_before, event.text_before.size()),
         fmt::format("event {} {}", event.ordinal, fault));
  }

  Trace& trace_;
  std::vector<std::pair<Spot, std::int64_t>> arrows_;
  std::vector<Uncorrelated> uncorrelated_operations_;
  std::vector<Uncorrelated> uncorrelated_calls_;
};

}  // namespace

Trace read_pytorch_trace(const std::string& path, std::string text) {
  Trace trace(path);
  TraceReader reader(trace);
  trace.device_name = for_each_chrome_event(trace.place, std::move(text),
                                            [&](const ChromeEvent& event) { reader.read(event); });
  if (trace.operations.empty())
    fail(trace.place, "the trace holds no kernels, copies or fills; profile with ProfilerActivity.CUDA");
  reader.follow_arrows();
  return trace;
}

}  // namespace dagwright::scenarios::importing
