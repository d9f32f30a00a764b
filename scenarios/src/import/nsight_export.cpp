// The tables that `nsys export --type sqlite` writes. Which of them exist, and with which columns, depends
// on the version and on what the program did.

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <unordered_map>
#include <utility>

#include "sqlite_file.hpp"
#include "trace.hpp"

namespace dagwright::scenarios::importing {
namespace {

using Row = SqliteFile::Row;

/// Values of the export's ENUM_CUDA_MEMCPY_OPER and ENUM_CUDA_MEM_KIND, which early versions do not list.
enum CopyKind : std::int64_t {
  host_to_device = 1,
  device_to_host = 2,
  host_to_array = 3,
  array_to_host = 4,
  host_to_host = 9,
  peer_to_peer = 10,
  first_page_migration = 11,
  last_page_migration = 13,
};
constexpr std::int64_t pageable_memory = 0;

constexpr std::size_t max_string_bytes = std::size_t{512} << 20;

/// A global id is the process's, with the thread's in its low bits.
std::int64_t process_of(std::optional<std::int64_t> global_id) { return global_id.value_or(0) >> 24; }

std::int64_t correlation_of(const Row& row) { return row.number("correlationId").value_or(no_correlation); }

StreamKey stream_of(const Row& row) {
  return {process_of(row.number("globalPid")), row.number("streamId").value_or(0),
          row.number("deviceId").value_or(0)};
}

std::optional<std::size_t> bytes_of(const Row& row) {
  const std::int64_t bytes = row.number("bytes").value_or(-1);
  return bytes < 0 ? std::nullopt : std::optional(static_cast<std::size_t>(bytes));
}

class ExportReader {
 public:
  explicit ExportReader(const std::string& path) : file_(path), trace_(path) {}

  Trace read() {
    std::size_t string_bytes = 0;
    file_.for_each_row("StringIds", {"id", "value"}, [&](const Row& row) {
      const std::string_view text = row.text("value").value_or("");
      if ((string_bytes += text.size()) > max_string_bytes)
        fail(trace_.place,
             fmt::format("its strings add up to more than the limit of {} MiB", max_string_bytes >> 20));
      strings_.emplace(row.number("id").value_or(-1), text);
    });
    file_.for_each_row("TARGET_INFO_GPU", {"name"}, [&](const Row& row) {
      if (trace_.device_name.empty()) trace_.device_name = string_in(row, {"name"});
    });
    read_operations();
    if (trace_.operations.empty()) {
      fail(trace_.place,
           "this SQLite file holds no kernels, copies or fills; it is not an Nsight Systems export, or was "
           "recorded without --trace=cuda");
    }
    read_calls("RUNTIME");
    read_calls("DRIVER");
    read_syncs();
    unite_processes_unless_named();
    return std::move(trace_);
  }

 private:
  void for_each_activity(std::string_view kind, std::vector<std::string_view> columns,
                         const std::function<void(const Row&)>& visit) {
    table_ = fmt::format("CUPTI_ACTIVITY_KIND_{}", kind);
    columns.insert(columns.end(), {"start", "end", "correlationId", "globalPid", "streamId", "deviceId"});
    file_.for_each_row(table_, columns, visit);
  }

  Interval interval_of(const Row& row) const {
    const std::optional<Nanoseconds> begin_ns = row.number("start");
    const std::optional<Nanoseconds> end_ns = row.number("end");
    if (!begin_ns || !end_ns || *end_ns < *begin_ns || *begin_ns < -max_time_stamp_ns ||
        *end_ns > max_time_stamp_ns) {
      fail(trace_.place,
           fmt::format("each row of {} needs a start, and an end that is not before it", table_));
    }
    return {*begin_ns, *end_ns};
  }

  /// From the first of these columns that holds text, or the number of some.
  std::string_view string_in(const Row& row, std::initializer_list<std::string_view> columns) const {
    for (const std::string_view column : columns) {
      if (const std::optional<std::string_view> text = row.text(column)) return *text;
      const std::optional<std::int64_t> id = row.number(column);
      if (const auto found = id ? strings_.find(*id) : strings_.end(); found != strings_.end())
        return found->second;
    }
    return "";
  }

  TracedOperation operation_of(OperationKind kind, const Row& row) const {
    return {kind, interval_of(row), stream_of(row), correlation_of(row)};
  }

  void add_kernel(const Row& row, std::string_view name) {
    TracedOperation kernel = operation_of(OperationKind::kernel, row);
    kernel.kernel = trace_.kernel_named(name);
    trace_.add(kernel);
  }

  void read_operations() {
    for (const char* const kind : {"KERNEL", "CONCURRENT_KERNEL"}) {
      for_each_activity(kind, {"demangledName", "shortName", "mangledName", "name"}, [&](const Row& row) {
        add_kernel(row, string_in(row, {"demangledName", "shortName", "mangledName", "name"}));
      });
    }
    // Unless it is told to trace their nodes, the profiler records graphs whole.
    for_each_activity("GRAPH_TRACE", {"graphId"}, [&](const Row& row) {
      add_kernel(row, fmt::format("graph_{}", row.number("graphId").value_or(0)));
    });
    for_each_activity("MEMSET", {"bytes"}, [&](const Row& row) {
      TracedOperation fill = operation_of(OperationKind::fill, row);
      fill.bytes = bytes_of(row);
      trace_.add(fill);
    });
    for_each_activity("MEMCPY", {"bytes", "copyKind", "srcKind", "dstKind"},
                      [&](const Row& row) { add_copy(row); });
  }

  void add_copy(const Row& row) {
    const std::int64_t kind = row.number("copyKind").value_or(0);
    // No one submits these, and the kernel that faulted is already the longer for them.
    if (kind >= first_page_migration && kind <= last_page_migration) return;
    const auto host_memory = [&](std::string_view column) {
      return row.number(column) == pageable_memory ? MemoryKind::pageable : MemoryKind::pinned;
    };
    TracedOperation copy = operation_of(OperationKind::copy, row);
    copy.bytes = bytes_of(row);
    if (kind == host_to_device || kind == host_to_array || kind == host_to_host)
      copy.from = host_memory("srcKind");
    if (kind == device_to_host || kind == array_to_host || kind == host_to_host)
      copy.to = host_memory("dstKind");
    copy.between_devices = kind == peer_to_peer;
    trace_.add(copy);
  }

  void read_calls(std::string_view kind) {
    for_each_activity(kind, {"globalTid", "nameId", "name"}, [&](const Row& row) {
      TracedCall call = TracedCall::named(string_in(row, {"nameId", "name"}));
      call.on_host = interval_of(row);
      call.thread = row.number("globalTid").value_or(0);
      call.process = process_of(call.thread);
      call.correlation = correlation_of(row);
      trace_.add(call);
    });
  }

  /// An event may be recorded many times, and a wait is for the last record before it.
  void read_syncs() {
    std::map<std::pair<std::int64_t, std::int64_t>, std::map<std::int64_t, StreamKey>> records;
    for_each_activity("CUDA_EVENT", {"eventId"}, [&](const Row& row) {
      if (const std::optional<std::int64_t> event = row.number("eventId"))
        records[{stream_of(row).process, *event}][correlation_of(row)] = stream_of(row);
    });
    for_each_activity("SYNCHRONIZATION", {"eventId"}, [&](const Row& row) {
      const StreamKey stream = stream_of(row);
      TracedSync& sync = trace_.syncs[{stream.process, correlation_of(row)}];
      if (row.number("streamId") && stream.id >= 0 && std::cmp_not_equal(stream.id, UINT32_MAX))
        sync.stream = stream;
      const auto& of_event = records[{stream.process, row.number("eventId").value_or(-1)}];
      if (const auto next = of_event.lower_bound(correlation_of(row)); next != of_event.begin())
        sync.event = {std::prev(next)->second, std::prev(next)->first};
    });
  }

  /// Calls can be matched to operations by process only if both name theirs.
  void unite_processes_unless_named() {
    if (trace_.calls.empty()) return;
    const std::int64_t process = trace_.operations.front().stream.process;
    if (process != 0 && trace_.calls.front().process != 0) return;
    for (TracedCall& call : trace_.calls) call.process = process;
  }

  SqliteFile file_;
  Trace trace_;
  std::unordered_map<std::int64_t, std::string> strings_;
  std::string table_;
};

}  // namespace

Trace read_nsight_export(const std::string& path) { return ExportReader(path).read(); }

}  // namespace dagwright::scenarios::importing
