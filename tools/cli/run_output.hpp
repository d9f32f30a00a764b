#pragma once

#include <string>

#include "dagwright/studies/run.hpp"

namespace dagwright::cli {

/// What was run, for the report's heading.
struct RunSubject {
  const scenarios::Scenario& scenario;
  const OpenOptions& machine;
};

void print_run_summary(const RunSubject& subject, const studies::RunResult& result);
void print_run_json(const RunSubject& subject, const studies::RunResult& result);

}  // namespace dagwright::cli
