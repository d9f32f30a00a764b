#pragma once

#include <set>

#include <string>

#include "commands.hpp"
#include "dagwright/studies/run.hpp"
#include "output.hpp"

namespace dagwright::cli {

/// What was run, for the report's heading.
struct RunSubject {
  const scenarios::Scenario& scenario;
  const OpenOptions& machine;
};

void print_run_summary(const RunSubject& subject, const studies::RunResult& result);
Json run_json(const RunSubject& subject, const studies::RunResult& result);

/// Its name as typed, and what it turned out to be.
std::string device_text(const std::string& typed, const DeviceDescription& device);

}  // namespace dagwright::cli
