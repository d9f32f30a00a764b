#include "syntax.hpp"

#include "dagwright/version.hpp"

namespace dagwright::cli {
namespace {

void add_settings(CLI::App& command, CommonArguments& common) {
  command
      .add_option("--set", common.settings,
                  "Set a param (steps=10), an option (policy.lanes=4) or a cost (model.launch=5us)")
      ->type_name("KEY=VALUE")
      ->allow_extra_args(false);
  command.add_option("--plugin", common.plugins, "Load a library that adds schedulers or placements")
      ->type_name("LIB")
      ->allow_extra_args(false);
}

CLI::Option* add_device(CLI::App& command, std::string& device) {
  return command.add_option("--on", device, "sim, cuda, hip, opencl, host or null, with :N to choose one")
      ->type_name("DEVICE")
      ->capture_default_str();
}

void add_shard(CLI::App& command, std::string& shard) {
  command.add_option("--shard", shard, "Do one of N shares of the work; K counts from 0 or from 1")
      ->type_name("K/N");
}

void add_json(CLI::App& command, CommonArguments& common) {
  command.add_flag("--json", common.json, "Print JSON");
}

void add_report(CLI::App& command, CommonArguments& common, const std::string& contents) {
  command.add_option("--report", common.report, "Write an HTML page of " + contents)->type_name("FILE");
}

void add_world(CLI::App& command, CommonArguments& common) {
  command.add_option("--policy", common.policy, "A preset or a policy file")
      ->type_name("NAME|FILE")
      ->capture_default_str();
  command.add_option("--model", common.model, "The simulator's cost model; h100-cuda by default")
      ->type_name("NAME|FILE");
  command.add_option("--seed", common.seed, "Orders simulated threads that tie")
      ->type_name("N")
      ->capture_default_str();
  command.add_option("--budget", common.budget, "Give up after this much real time, such as 30s")
      ->type_name("TIME");
  add_settings(command, common);
  add_json(command, common);
}

void add_run(CLI::App& app, RunArguments& run, CommonArguments& common) {
  CLI::App& command = *app.add_subcommand("run", "Run a scenario, in the simulator or on a device");
  command.add_option("FILE", run.file, "A scenario file, or the name of a shipped one")->required();
  add_device(command, run.device);
  command.add_option("--runs", run.runs, "Report the median of N runs after a warm-up")->type_name("N");
  command.add_flag("--cold", run.cold, "Skip the warm-up, and count compiling the kernels");
  command.add_option("--replay", run.replay, "Run the schedule of a finding of check")->type_name("TOKEN");
  command
      .add_option("--stall", run.stall,
                  "On a device, say who waits after this long without progress; 10s by default")
      ->type_name("TIME");
  command.add_option("--trace", run.trace, "Write the run's timeline for Perfetto")->type_name("FILE");
  add_report(command, common, "the timeline, the critical path and idle time");
  add_world(command, common);
  command.footer("Example: dagwright run md-step --set size=100 --policy direct");
}

void add_check(CLI::App& app, CheckArguments& check, CommonArguments& common) {
  CLI::App& command =
      *app.add_subcommand("check", "Prove that no schedule hangs or races, or say how one does");
  command.add_option("FILE", check.files, "Scenario files, or the names of shipped ones")->required();
  command.add_flag("--program-only", check.program_only, "Check only the program, against an ideal runtime");
  command.add_option("--max-states", check.max_states, "Give up a search after this many states")
      ->type_name("N");
  command.add_option("--allow", check.allowed, "Report this kind of finding without failing")
      ->type_name("KIND")
      ->allow_extra_args(false);
  command.add_option("--fail-on", check.failing, "Fail on this kind of finding, such as stranded")
      ->type_name("KIND")
      ->allow_extra_args(false);
  command
      .add_option("--expect", check.expectations, "Succeed only if each file gives the answer in this table")
      ->type_name("TSV");
  command.add_option("--dot", check.dot, "Draw who waits for whom at each finding")->type_name("FILE");
  add_report(command, common, "each finding's cycle and schedule");
  add_world(command, common);
  command.footer("Example: dagwright check halo --program-only");
}

void add_trials(CLI::App& command, std::vector<std::string>& axes, std::optional<std::string>& runs) {
  command.add_option("--vary", axes, "A key of --set, or policy or model, whose values may have wildcards")
      ->type_name("KEY=A,B,...")
      ->allow_extra_args(false);
  command.add_option("--runs", runs, "Rounds on a device, after a warm-up; 11 by default")->type_name("N");
}

void add_compare(CLI::App& app, CompareArguments& compare, CommonArguments& common) {
  CLI::App& command = *app.add_subcommand("compare", "Run every combination of some settings, and rank them");
  command.add_option("FILE", compare.files, "Scenario files, or the names of shipped ones")->required();
  add_trials(command, compare.axes, compare.runs);
  add_device(command, compare.device);
  command.add_option("--baseline", compare.baseline, "Fail if worse than this saved output of --json")
      ->type_name("SAVED");
  command.add_option("--fail-if-slower", compare.tolerance, "How much worse; 3% by default")
      ->type_name("PERCENT");
  command.add_option("--csv", compare.csv, "Write every figure to this file")->type_name("FILE");
  add_report(command, common, "bars and curves");
  add_shard(command, compare.shard);
  add_world(command, common);
  command.get_option("--budget")->description("Give up a run after this much real time; 60s by default");
  command.footer("Example: dagwright compare chain md-step --vary 'policy=default,acpp-*'");
}

void add_calibrate(CLI::App& app, CalibrateArguments& calibrate, CommonArguments& common) {
  CLI::App& command = *app.add_subcommand("calibrate", "Measure a device, and fit a cost model to it");
  add_device(command, calibrate.device)->required();
  command.add_option("-o,--output", calibrate.output, "The model file to write")
      ->type_name("MODEL")
      ->required();
  command.add_option("--budget", common.budget, "Take about this long; 45s by default")->type_name("TIME");
  command.add_option("--model", common.model, "With --on sim, the model to measure")->type_name("NAME|FILE");
  add_json(command, common);
  command.footer("Example: dagwright calibrate --on cuda -o my-gpu.yaml");
}

void add_verify(CLI::App& app, VerifyArguments& verify, CommonArguments& common) {
  CLI::App& command = *app.add_subcommand("verify", "Hold the simulator's predictions against a device");
  command.add_option("FILE", verify.files, "Scenario files, or the names of shipped ones")->required();
  add_device(command, verify.device)->required();
  add_trials(command, verify.axes, verify.runs);
  command.add_option("--tolerance", verify.tolerance, "Fail if a prediction is further off")
      ->type_name("PERCENT")
      ->capture_default_str();
  command.add_flag("--no-rescale", verify.keeps_host_costs, "Do not scale host costs by a bare launch loop");
  add_report(command, common, "predicted against measured times");
  add_world(command, common);
  command.get_option("--model")->description("The cost model; by default the H100's for the same adapter");
  command.get_option("--budget")->description("Give up a run after this much real time; 60s by default");
  command.footer(
      "Example: dagwright verify chain md-step --on cuda --model my-gpu.yaml --vary policy=default,direct");
}

void add_hunt(CLI::App& app, HuntArguments& hunt, CommonArguments& common) {
  CLI::App& command =
      *app.add_subcommand("hunt", "Check every small program, and show the smallest that a policy fails");
  command.add_option("--commands", hunt.commands, "The most steps, in all threads together")
      ->type_name("N")
      ->capture_default_str();
  command.add_option("--threads", hunt.threads, "The most threads: 1 or 2")
      ->type_name("N")
      ->capture_default_str();
  command
      .add_option("--steps", hunt.steps,
                  "Only these of kernel, host_task, shortcut, barrier, accessor and wait")
      ->type_name("KIND,...");
  command
      .add_option("--find", hunt.sought,
                  "Only these of runtime-deadlock, misordered and blocking-submit; or stranded")
      ->type_name("KIND,...");
  command.add_flag("--all", hunt.all, "Go on after the first find, and count them");
  command.add_flag("--sample", hunt.sample, "Check random programs of just that size until the budget ends");
  command.add_option("-o,--output", hunt.output, "Write what is found as a scenario file")->type_name("FILE");
  add_shard(command, hunt.shard);
  add_world(command, common);
  command.footer("Example: dagwright hunt --policy dpcpp-early-exit --find runtime-deadlock -o hang.yaml");
}

void add_import(CLI::App& app, ImportArguments& import, CommonArguments& common) {
  CLI::App& command = *app.add_subcommand("import", "Turn a profiler trace into a scenario");
  command.add_option("TRACE", import.trace, "A PyTorch trace, or an Nsight Systems SQLite export")
      ->required();
  command.add_option("-o,--output", import.output, "The scenario file to write")
      ->type_name("SCENARIO")
      ->required();
  command.add_option("--model-out", import.model_output, "Also write the trace's costs")->type_name("MODEL");
  add_json(command, common);
  command.footer("Example: dagwright import trace.json.gz -o app.yaml --model-out costs.yaml");
}

void add_record(CLI::App& app, RecordArguments& record, CommonArguments& common) {
  CLI::App& command =
      *app.add_subcommand("record", "Run a program that uses the library, and write its scenario");
  command.add_option("PROGRAM", record.command_line, "After --, the program and its arguments")->required();
  command.add_option("-o,--output", record.output, "The scenario file to write")
      ->type_name("SCENARIO")
      ->required();
  command.add_option("--budget", common.budget, "End the program after this much time, such as 30s")
      ->type_name("TIME");
  add_json(command, common);
  command.footer("Example: dagwright record -o app.yaml -- ./app 1000");
}

void add_list(CLI::App& app, ListArguments& list, CommonArguments& common) {
  CLI::App& command = *app.add_subcommand("list", "Show the devices, policies, models or scenarios");
  command.add_option("KIND", list.kind, "What to show")
      ->type_name("devices|policies|models|scenarios")
      ->required();
  command.add_option("NAME", list.name, "Show this one in full");
  add_settings(command, common);
  add_json(command, common);
  command.footer("Example: dagwright list policies default");
}

}  // namespace

void define_syntax(CLI::App& app, Arguments& arguments) {
  app.name("dagwright");
  app.description("A GPU task runtime that runs on real devices and in a simulator");
  app.footer("Example: dagwright run md-step --report run.html");
  app.set_version_flag("--version", std::string("dagwright ") + version);
  app.require_subcommand(1);
  add_run(app, arguments.run, arguments.common);
  add_check(app, arguments.check, arguments.common);
  add_compare(app, arguments.compare, arguments.common);
  add_hunt(app, arguments.hunt, arguments.common);
  add_calibrate(app, arguments.calibrate, arguments.common);
  add_verify(app, arguments.verify, arguments.common);
  add_import(app, arguments.import, arguments.common);
  add_record(app, arguments.record, arguments.common);
  add_list(app, arguments.list, arguments.common);
}

}  // namespace dagwright::cli
