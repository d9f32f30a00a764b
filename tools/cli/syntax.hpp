#pragma once

#include <CLI/CLI.hpp>

#include "commands.hpp"

namespace dagwright::cli {

struct Arguments {
  CommonArguments common;
  RunArguments run;
  CheckArguments check;
  CompareArguments compare;
  CalibrateArguments calibrate;
  VerifyArguments verify;
  HuntArguments hunt;
  ImportArguments import;
  RecordArguments record;
  ListArguments list;
};

/// Defines the commands and their options, so that parsing fills `arguments`. The man page and the shells'
/// completions are made from this too. Each command's footer is "Example: " and a line to type.
void define_syntax(CLI::App& app, Arguments& arguments);

}  // namespace dagwright::cli
