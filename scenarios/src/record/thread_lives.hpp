#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "journal_reader.hpp"

namespace dagwright::scenarios::recording {

/// Which of a journal's threads belong in its scenario: those that call the runtime, and those that start or
/// join one that belongs. Time spent on any other, such as one that only computes, stays its starter's work.
struct ThreadLives {
  /// For each `Started` and `Joining` in turn, whether it orders steps.
  std::vector<bool> orders;
  /// Threads that belong, and whose start has no place among the steps. The first thread is one.
  std::size_t unplaced = 0;
};

ThreadLives read_thread_lives(const std::string& journal_path, const formats::Place& program);

}  // namespace dagwright::scenarios::recording
