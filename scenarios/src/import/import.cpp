// The way from a file to a scenario: read the records, put them in order, find what waited for what, measure
// the costs, lay out the steps, and fold them as they are written.

#include "dagwright/scenarios/import.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <fstream>
#include <set>

#include "dagwright/formats/expression.hpp"
#include "dagwright/formats/files.hpp"
#include "edges.hpp"
#include "scenario_writer.hpp"

namespace dagwright::scenarios {
namespace importing {
namespace {

constexpr std::size_t max_json_bytes = std::size_t{2} << 30;
constexpr std::string_view sqlite_magic = "SQLite format 3";

/// A pipe is not looked into, since it can be read only once.
bool is_sqlite_file(const std::string& path) {
  if (std::error_code ignored; !std::filesystem::is_regular_file(path, ignored)) return false;
  std::string start(sqlite_magic.size(), '\0');
  std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
  return start == sqlite_magic;
}

Trace read_trace(const std::string& path) {
  if (is_sqlite_file(path)) return read_nsight_export(path);
  const formats::Place place = formats::Place::named(path);
  if (path.ends_with(".nsys-rep") || path.ends_with(".qdrep"))
    fail(place, "an Nsight Systems report must be exported first: nsys export --type sqlite");
  std::string text = formats::read_file(path, max_json_bytes);
  if (text.starts_with(sqlite_magic))
    fail(place, "an SQLite export must be a plain file, not gzipped or piped");
  const std::size_t first = text.find_first_not_of(" \t\r\n");
  if (first == std::string::npos) fail(place, "the file is empty");
  if (text[first] != '{' && text[first] != '[')
    fail(place, "this is neither a PyTorch profiler trace in JSON nor an Nsight Systems export in SQLite");
  return read_pytorch_trace(path, std::move(text));
}

void count_records(const Timeline& timeline, ImportedTrace& imported) {
  for (const TimedCommand& command : timeline.commands) {
    const OperationKind kind = command.traced->kind;
    ++(kind == OperationKind::kernel ? imported.kernels
       : kind == OperationKind::copy ? imported.copies
                                     : imported.fills);
    if (command.before_recording) ++imported.queued_before_recording;
  }
  std::set<std::int64_t> threads;
  for (const TracedCall& call : timeline.trace.calls) {
    threads.insert(call.thread);
    if (call.kind == CallKind::graph_launch) ++imported.graph_launches;
    if (call.kind == CallKind::query) ++imported.queries;
  }
  imported.streams = timeline.streams.size();
  imported.devices = timeline.devices;
  imported.submitting_threads = timeline.threads.size();
  imported.host_threads = std::max(threads.size(), imported.submitting_threads);
  imported.device_span_ns = timeline.device_span.length_ns();
}

void count_steps(const Plan& plan, ImportedTrace& imported) {
  using Kind = PlannedStep::Kind;
  for (const std::vector<PlannedStep>& steps : plan) {
    for (const PlannedStep& step : steps) {
      if (step.kind == Kind::wait || step.kind == Kind::wait_for_stream || step.kind == Kind::poll)
        ++imported.waits;
      if (step.kind == Kind::first_launch) imported.first_launch_ns += step.amounts.work_ns;
      imported.stall_ns += step.amounts.stall_ns;
    }
  }
}

ImportedTrace import_file(const std::string& path) {
  Trace trace = read_trace(path);
  Timeline timeline(trace);
  const EdgeCounts edges = add_cross_stream_edges(timeline);
  const std::vector<HostWait> waits = find_host_waits(timeline);
  const Costs costs = measure_costs(timeline, waits);
  const Plan plan = plan_steps(timeline, waits, costs);

  ImportedTrace imported;
  count_records(timeline, imported);
  count_steps(plan, imported);
  imported.recorded_edges = edges.recorded;
  imported.inferred_edges = edges.inferred;
  const std::string file_name = std::filesystem::path(path).filename();
  const std::string stalls =
      imported.stall_ns == 0 ? ""
                             : fmt::format(
                                   " Streams stood still for {} for no recorded reason. That runs, and is "
                                   "drawn, as part of the kernels before it; stall_percent=0 leaves it out.",
                                   formats::exact_time(imported.stall_ns));
  writing::WrittenScenario scenario = write_scenario(
      timeline, costs, plan,
      fmt::format("Imported from {}, where the device was active for {}. Cross-stream edges: {} recorded, {} "
                  "inferred.{}",
                  file_name, formats::exact_time(imported.device_span_ns), edges.recorded, edges.inferred,
                  stalls));
  imported.scenario = std::move(scenario.text);
  imported.steps = scenario.steps;
  imported.model = write_model(
      costs, fmt::format("{} as seen in {}, including the profiler's overhead",
                         trace.device_name.empty() ? "The device" : trace.device_name, file_name));
  return imported;
}

}  // namespace
}  // namespace importing

ImportedTrace import_trace(const std::string& path) { return importing::import_file(path); }

}  // namespace dagwright::scenarios
