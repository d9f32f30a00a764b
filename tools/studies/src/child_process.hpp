#pragma once

#include "dagwright/studies/record.hpp"

namespace dagwright::studies {

/// Runs the program, which writes its journals into `folder`, until it ends, the budget does, or this process
/// is asked to stop. The result has no recording yet.
RecordedRun run_recorded(const std::vector<std::string>& command_line, const std::string& folder,
                         const RecordOptions& options);

}  // namespace dagwright::studies
