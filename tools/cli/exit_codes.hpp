#pragma once

#include <set>

#include "commands.hpp"
#include "dagwright/studies/check.hpp"
#include "dagwright/studies/run.hpp"

namespace dagwright::cli {

ExitCode exit_code_of(studies::Outcome outcome);
ExitCode exit_code_of(check::Verdict verdict);
ExitCode gravest_of(const std::set<ExitCode>& codes);

}  // namespace dagwright::cli
