#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "dagwright/ids.hpp"
#include "dagwright/scenarios/recording.hpp"

namespace dagwright::studies {

struct RecordedRun {
  enum class Ending : std::uint8_t { completed, failed, hung, interrupted, out_of_budget };

  Ending ending{};
  std::string failure;  ///< Such as "exited with code 3".
  scenarios::Recording recording;
};

struct RecordOptions {
  std::optional<Nanoseconds> budget_ns;
  bool output_to_errors = false;  ///< Sends the program's standard output to standard error.
};

/// Runs the program with this process's input, output and environment until it ends or hangs, Ctrl-C is
/// pressed or the budget is spent. Of several runtimes, it takes the one with the longest journal. Throws
/// `InputError` if the program cannot be started or submits nothing.
RecordedRun record(const std::vector<std::string>& command_line, const RecordOptions& options);

}  // namespace dagwright::studies
