#include <fmt/format.h>

#include <array>
#include <nlohmann/json.hpp>

#include "commands.hpp"
#include "dagwright/formats/files.hpp"
#include "dagwright/studies/record.hpp"
#include "output.hpp"
#include "settings.hpp"

namespace dagwright::cli {
namespace {

struct Report {
  const char* outcome;
  const char* wording;
  ExitCode code;
};

/// In the order of `RecordedRun::Ending`.
constexpr std::array<Report, 5> reports{{{"completed", "", ExitCode::success},
                                         {"failed", "", ExitCode::fault_found},
                                         {"deadlock", "hung", ExitCode::fault_found},
                                         {"interrupted", "was interrupted", ExitCode::inconclusive},
                                         {"out-of-budget", "ran past the budget", ExitCode::inconclusive}}};

}  // namespace

ExitCode record_command(const RecordArguments& arguments, const CommonArguments& common) {
  studies::RecordOptions options{.output_to_errors = common.json};
  if (common.budget) options.budget_ns = parse_duration("--budget", *common.budget);
  const auto [ending, failure, recording] = studies::record(arguments.command_line, options);
  formats::write_file(*arguments.output, recording.scenario);

  const Report& report = reports.at(index_of(ending));
  if (common.json) {
    print_json({{"scenario", *arguments.output},
                {"outcome", report.outcome},
                {"commands", recording.commands},
                {"threads", recording.threads},
                {"steps", recording.steps},
                {"unseen", recording.unseen}});
    return report.code;
  }
  fmt::print("{}: {} from {}, in {}\n", *arguments.output, counted(recording.commands, "command", "commands"),
             counted(recording.threads, "thread", "threads"), counted(recording.steps, "step", "steps"));
  if (report.code != ExitCode::success) {
    fmt::print("The program {}, and the scenario ends where it stopped.\n",
               *report.wording != '\0' ? report.wording : failure);
  }
  for (const std::string& sentence : recording.unseen) fmt::print("{}\n", sentence);
  return report.code;
}

}  // namespace dagwright::cli
