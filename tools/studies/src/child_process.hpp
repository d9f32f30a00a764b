#pragma once

#include <map>
#include <string>

#include "dagwright/studies/record.hpp"

namespace dagwright::studies {

using Environment = std::map<std::string, std::string>;

Environment own_environment();

/// Runs the program until it ends, the budget does, or this process
/// is asked to stop. The result has no recording yet.
RecordedRun run_recorded(const std::vector<std::string>& command_line, const Environment& environment,
                         const RecordOptions& options);

}  // namespace dagwright::studies
