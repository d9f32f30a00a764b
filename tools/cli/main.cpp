#include <algorithm>
#include <cstdio>
#include <exception>
#include <new>

#include "dagwright/error.hpp"
#include "dagwright/formats/place.hpp"
#include "outputs.hpp"
#include "settings.hpp"
#include "syntax.hpp"

namespace dagwright::cli {
namespace {

void refuse_unknown_command(const CLI::App& app, const std::string& word) {
  std::vector<std::string> known;
  for (const CLI::App* const command : app.get_subcommands({})) known.push_back(command->get_name());
  if (!word.starts_with('-') && !std::ranges::contains(known, word)) {
    throw InputError(formats::unknown("command", word, known));
  }
}

ExitCode dispatch(int count, char** words) {
  Arguments arguments;
  CLI::App app;
  define_syntax(app, arguments);
  const auto& [common, run, check, compare, calibrate, verify, hunt, import, record, list] = arguments;

  if (count < 2) throw InputError("a command is needed\n" + app.help());
  refuse_unknown_command(app, words[1]);
  try {
    app.parse(count, words);
  } catch (const CLI::ParseError& error) {
    if (error.get_exit_code() != 0) throw InputError(std::string(error.what()) + "; see --help");
    app.exit(error);
    return ExitCode::success;
  }
  Paths inputs{run.file, import.trace, common.policy, common.model, check.expectations, compare.baseline};
  for (const auto* const files :
       {&check.files, &compare.files, &verify.files, &common.plugins, &record.command_line})
    inputs.insert(inputs.end(), files->begin(), files->end());
  for (const auto* const axes : {&compare.axes, &verify.axes}) {
    for (const studies::Axis& axis : parse_axes(*axes, common))
      inputs.insert(inputs.end(), axis.values.begin(), axis.values.end());
  }
  require_safe_outputs({common.report, run.trace, check.dot, compare.csv, hunt.output, calibrate.output,
                        import.output, import.model_output, record.output},
                       inputs);

  if (app.got_subcommand("run")) return run_command(run, common);
  if (app.got_subcommand("check")) return check_command(check, common);
  if (app.got_subcommand("compare")) return compare_command(compare, common);
  if (app.got_subcommand("calibrate")) return calibrate_command(calibrate, common);
  if (app.got_subcommand("verify")) return verify_command(verify, common);
  if (app.got_subcommand("hunt")) return hunt_command(hunt, common);
  if (app.got_subcommand("import")) return import_command(import, common);
  if (app.got_subcommand("record")) return record_command(record, common);
  return list_command(list, common);
}

int report(const char* message, ExitCode code) {
  std::fprintf(stderr, "dagwright: %s\n", message);
  return static_cast<int>(code);
}

}  // namespace
}  // namespace dagwright::cli

int main(int count, char** words) {
  using dagwright::cli::ExitCode;
  using dagwright::cli::report;
  try {
    const ExitCode code = dagwright::cli::dispatch(count, words);
    if (std::fflush(stdout) != 0) return report("the output cannot be written", ExitCode::bad_input);
    return static_cast<int>(code);
  } catch (const dagwright::InputError& error) {
    return report(error.what(), ExitCode::bad_input);
  } catch (const std::bad_alloc&) {
    return report("out of memory", ExitCode::device_error);
  } catch (const std::exception& error) {
    return report(error.what(), ExitCode::device_error);
  }
}
