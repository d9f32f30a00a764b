#include <fmt/format.h>

#include <filesystem>
#include <nlohmann/json.hpp>

#include "commands.hpp"
#include "dagwright/error.hpp"
#include "dagwright/formats/files.hpp"
#include "dagwright/scenarios/import.hpp"
#include "output.hpp"

namespace dagwright::cli {

ExitCode import_command(const ImportArguments& arguments, const CommonArguments& common) {
  if (std::error_code ignored; std::filesystem::equivalent(arguments.trace, arguments.output, ignored)) {
    throw InputError(arguments.output + ": the scenario would overwrite the trace");
  }
  const scenarios::ImportedTrace imported = scenarios::import_trace(arguments.trace);
  formats::write_file(arguments.output, imported.scenario);
  if (common.json) {
    print_json({{"scenario", arguments.output},
                {"kernels", imported.kernels},
                {"copies", imported.copies},
                {"fills", imported.fills},
                {"streams", 1},
                {"waits", imported.waits},
                {"queued_before_recording", imported.queued_before_recording},
                {"device_span_ns", imported.device_span_ns}});
    return ExitCode::success;
  }
  fmt::print("{}: {}, {}, {} and {} on 1 stream, over a device span of {}\n", arguments.output,
             counted(imported.kernels, "kernel", "kernels"), counted(imported.copies, "copy", "copies"),
             counted(imported.fills, "fill", "fills"), counted(imported.waits, "wait", "waits"),
             readable_time(static_cast<double>(imported.device_span_ns)));
  if (imported.queued_before_recording != 0) {
    fmt::print("Submitted without a pause, as the trace has no host call for them: {}\n",
               counted(imported.queued_before_recording, "operation", "operations"));
  }
  return ExitCode::success;
}

}  // namespace dagwright::cli
