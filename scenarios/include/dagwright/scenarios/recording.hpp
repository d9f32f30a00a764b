#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace dagwright::scenarios {

struct Recording {
  std::string scenario;  ///< The text of a scenario file; empty if nothing was submitted.
  std::size_t commands = 0;
  std::size_t threads = 0;
  std::size_t steps = 0;  ///< As written, with repetition folded.
  bool hung = false;
  /// What the scenario lacks of the program, a sentence each.
  std::vector<std::string> unseen;
};

/// Turns the file that a runtime wrote in the format of `rules/journal.hpp` into a scenario. `program` names
/// the program in its description and in errors. Throws `InputError`.
Recording read_recording(const std::string& journal_path, const std::string& program);

}  // namespace dagwright::scenarios
