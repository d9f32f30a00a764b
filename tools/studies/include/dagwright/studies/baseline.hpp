#pragma once

#include <map>
#include <optional>
#include <string>

#include "dagwright/studies/compare.hpp"

namespace dagwright::studies {

/// What `compare --json` printed on an earlier day, or several shards of it in one file.
class Baseline {
 public:
  /// How a trial stands against its saved line.
  struct Standing {
    bool is_new = false;
    std::optional<double> change;  ///< Of the time, as a fraction, if both completed.
    std::string regression;        ///< Empty if there is none.
  };

  /// Throws `InputError`.
  explicit Baseline(const std::string& path);

  /// A trial regresses if it fails in a new way or if, beyond its noise and the baseline's, it is slower by
  /// more than `tolerance`. Throws `InputError` if the line is of another device.
  Standing judge(const Trial& trial, double tolerance) const;

 private:
  struct Line {
    std::string file;
    std::string device;
    std::string outcome;
    std::optional<double> elapsed_ns;
    double high_ns = 0;
  };

  /// A file's folder counts only where two have one name, so that a baseline can move with its checkout.
  using Key = std::pair<std::string, std::map<std::string, std::string>>;

  std::string path_;
  std::multimap<Key, Line> lines_;
};

}  // namespace dagwright::studies
