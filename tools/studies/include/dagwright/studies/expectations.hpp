#pragma once

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "dagwright/studies/check.hpp"

namespace dagwright::studies {

/// A table of right answers. Its first line names the columns: `case`, `policy`, `verdict`, `must_find`,
/// `must_not_find`, and any others. Cases and policies go by their file's name without folder or extension.
class Expectations {
 public:
  /// Throws `InputError`.
  explicit Expectations(const std::string& path);

  /// How the result differs from its row; empty if it does not. Throws `InputError` if there is no row.
  std::string surprise(const std::string& file, const std::string& policy, const CheckResult& result) const;

 private:
  struct Row {
    std::string verdict;
    std::vector<FindingKind> must_find;
    std::vector<FindingKind> must_not_find;
  };

  formats::Place file_;
  std::map<std::pair<std::string, std::string>, Row> rows_;
};

}  // namespace dagwright::studies
