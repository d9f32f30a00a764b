#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "dagwright/scenarios/scenario.hpp"
#include "dagwright/studies/run.hpp"
#include "support/paths.hpp"

namespace dagwright::test {

scenarios::Scenario scenario_of(const std::string& text);

/// Plays with the monitor on, and adds a test failure unless the run completes with right data.
scenarios::PlayResult play_on(Machine& machine, const scenarios::Scenario& scenario);
scenarios::PlayResult play_on(OpenOptions options, const scenarios::Scenario& scenario);

inline scenarios::PlayResult simulate(const std::string& text, const std::string& policy = "default") {
  return play_on({.policy = policy}, scenario_of(text));
}

std::vector<std::string> workload_names();

/// A line of the cases' `expected.tsv`.
struct ExpectedRow {
  std::string name;
  std::string policy;
  std::string verdict;
  std::string must_find;
};

std::vector<ExpectedRow> expected_rows();
std::vector<ExpectedRow> default_rows();
/// The cases whose verdict under `default` is `proved`.
std::vector<std::string> sound_case_names();

/// Empty if the device is there, else the reason to skip.
std::string why_missing(const std::string& device);

/// The message of the `InputError` that `action` throws, or "no error".
std::string input_error_of(const std::function<void()>& action);

/// As gtest wants the name of a parameter.
std::string as_test_name(std::string text);

class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder() { std::filesystem::remove_all(path_); }

  const std::filesystem::path& path() const { return path_; }
  /// Returns the file's path.
  std::string write(const std::string& name, const std::string& text) const;

 private:
  std::filesystem::path path_;
};

}  // namespace dagwright::test
