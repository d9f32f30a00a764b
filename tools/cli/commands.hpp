#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace dagwright::cli {

enum class ExitCode : std::uint8_t {
  success = 0,
  fault_found = 1,
  bad_input = 2,
  inconclusive = 3,
  device_error = 4
};

/// The options that several commands take, as typed.
struct CommonArguments {
  std::string policy = "default";
  std::optional<std::string> model;
  std::string seed = "0";
  std::optional<std::string> budget;
  std::vector<std::string> settings;
  std::vector<std::string> plugins;
  bool json = false;
  std::optional<std::string> report;
};

struct RunArguments {
  std::string file;
  std::string device = "sim";
  std::optional<std::string> runs;
  bool cold = false;
  std::optional<std::string> replay;
  std::optional<std::string> stall;
  std::optional<std::string> trace;
};

struct CheckArguments {
  std::vector<std::string> files;
  bool program_only = false;
  std::optional<std::string> max_states;
  std::vector<std::string> allowed;
  std::vector<std::string> failing;
  std::optional<std::string> expectations;
  std::optional<std::string> dot;
};

struct CompareArguments {
  std::vector<std::string> files;
  std::vector<std::string> axes;
  std::string device = "sim";
  std::optional<std::string> runs;
  std::optional<std::string> baseline;
  std::optional<std::string> tolerance;
  std::optional<std::string> csv;
  std::string shard = "1/1";
};

struct CalibrateArguments {
  std::string device;
  std::optional<std::string> output;
};

struct VerifyArguments {
  std::vector<std::string> files;
  std::vector<std::string> axes;
  std::string device;
  std::optional<std::string> runs;
  std::string tolerance = "15%";
  bool keeps_host_costs = false;
};

struct HuntArguments {
  std::string commands = "3";
  std::string threads = "2";
  std::vector<std::string> steps;
  std::vector<std::string> sought;
  bool all = false;
  bool sample = false;
  std::optional<std::string> output;
  std::string shard = "1/1";
};

struct ImportArguments {
  std::string trace;
  std::optional<std::string> output;
  std::optional<std::string> model_output;
};

struct RecordArguments {
  std::vector<std::string> command_line;
  std::optional<std::string> output;
};

struct ListArguments {
  std::string kind;
  std::optional<std::string> name;
};

ExitCode run_command(const RunArguments& arguments, const CommonArguments& common);
ExitCode check_command(const CheckArguments& arguments, const CommonArguments& common);
ExitCode compare_command(const CompareArguments& arguments, const CommonArguments& common);
ExitCode calibrate_command(const CalibrateArguments& arguments, const CommonArguments& common);
ExitCode verify_command(const VerifyArguments& arguments, const CommonArguments& common);
ExitCode hunt_command(const HuntArguments& arguments, const CommonArguments& common);
ExitCode import_command(const ImportArguments& arguments, const CommonArguments& common);
ExitCode record_command(const RecordArguments& arguments, const CommonArguments& common);
ExitCode list_command(const ListArguments& arguments, const CommonArguments& common);

}  // namespace dagwright::cli
