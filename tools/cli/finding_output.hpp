#pragma once

#include "commands.hpp"
#include "dagwright/studies/check.hpp"
#include "output.hpp"

namespace dagwright::cli {

Json finding_json(const studies::CheckResult::Finding& finding);
void print_finding(const studies::CheckResult::Finding& finding);

}  // namespace dagwright::cli
