#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "commands.hpp"
#include "dagwright/error.hpp"
#include "dagwright/formats/files.hpp"
#include "dagwright/scenarios/import.hpp"
#include "output.hpp"

namespace dagwright::cli {
namespace {

using scenarios::ImportedTrace;

Json json_of(const ImportArguments& arguments, const ImportedTrace& imported) {
  return {{"scenario", *arguments.output},
          {"model", arguments.model_output ? Json(*arguments.model_output) : Json()},
          {"kernels", imported.kernels},
          {"copies", imported.copies},
          {"fills", imported.fills},
          {"streams", imported.streams},
          {"devices", imported.devices},
          {"host_threads", imported.host_threads},
          {"submitting_threads", imported.submitting_threads},
          {"graph_launches", imported.graph_launches},
          {"queries", imported.queries},
          {"waits", imported.waits},
          {"recorded_edges", imported.recorded_edges},
          {"inferred_edges", imported.inferred_edges},
          {"queued_before_recording", imported.queued_before_recording},
          {"steps", imported.steps},
          {"first_launch_ns", imported.first_launch_ns},
          {"stall_ns", imported.stall_ns},
          {"device_span_ns", imported.device_span_ns}};
}

void print_summary(const ImportArguments& arguments, const ImportedTrace& imported) {
  const auto readable = [](Nanoseconds time_ns) { return readable_time(static_cast<double>(time_ns)); };
  fmt::print("{}: {}, {}, {} and {} on {}, over a device span of {}\n", *arguments.output,
             counted(imported.kernels, "kernel", "kernels"), counted(imported.copies, "copy", "copies"),
             counted(imported.fills, "fill", "fills"), counted(imported.waits, "wait", "waits"),
             counted(imported.streams, "stream", "streams"), readable(imported.device_span_ns));
  fmt::print("{} for {}; {} of {} submitted work\n", counted(imported.steps, "step", "steps"),
             counted(imported.devices, "device", "devices"), imported.submitting_threads,
             counted(imported.host_threads, "host thread", "host threads"));
  if (imported.streams > 1) {
    fmt::print("Cross-stream edges: {} recorded, {} inferred from time stamps\n",
               readable_count(imported.recorded_edges), readable_count(imported.inferred_edges));
  }
  if (imported.queued_before_recording != 0) {
    fmt::print("Submitted without a pause, as the trace has no host call for them: {}\n",
               counted(imported.queued_before_recording, "operation", "operations"));
  }
  if (imported.first_launch_ns != 0)
    fmt::print("First launches took {} of host time\n", readable(imported.first_launch_ns));
  if (imported.stall_ns != 0) {
    fmt::print("Streams stood still for {} with no recorded reason; the param stall_percent scales that\n",
               readable(imported.stall_ns));
  }
  if (arguments.model_output)
    fmt::print("{}: the costs seen in the trace, which include the profiler's overhead\n",
               *arguments.model_output);
}

}  // namespace

ExitCode import_command(const ImportArguments& arguments, const CommonArguments& common) {
  const ImportedTrace imported = scenarios::import_trace(arguments.trace);
  if (arguments.model_output) formats::write_file(*arguments.model_output, imported.model);
  formats::write_file(*arguments.output, imported.scenario);
  common.json ? print_json(json_of(arguments, imported)) : print_summary(arguments, imported);
  return ExitCode::success;
}

}  // namespace dagwright::cli
