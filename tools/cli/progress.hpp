#pragma once

#include <chrono>
#include <cstdint>
#include <string>

namespace dagwright::cli {

/// A line on standard error: redrawn in place on a terminal, and added every ten seconds to a log. A job that
/// is over in a moment shows none.
class Progress {
 public:
  Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  void show(const std::string& text);
  /// With a bar, unless `total` is 0.
  void show(std::uint64_t done, std::uint64_t total, const char* what);

 private:
  bool on_terminal_;
  std::chrono::steady_clock::time_point last_shown_ = std::chrono::steady_clock::now();
};

}  // namespace dagwright::cli
