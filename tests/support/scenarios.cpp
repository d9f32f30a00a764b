#include "support/scenarios.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <sstream>

namespace dagwright::test {

scenarios::Scenario scenario_of(const std::string& text) {
  return scenarios::parse_scenario({"test.yaml", text});
}

scenarios::PlayResult play_on(Machine& machine, const scenarios::Scenario& scenario) {
  scenarios::PlayResult result;
  const RunReport report = machine.run([&](Runtime& runtime) { result = play(scenario, runtime); });
  EXPECT_EQ(report.ending, RunReport::Ending::completed) << report.explanation;
  EXPECT_EQ(result.wrong_data, "");
  return result;
}

scenarios::PlayResult play_on(OpenOptions options, const scenarios::Scenario& scenario) {
  options.devices = scenario.devices;
  options.shared_context = scenario.shared_context;
  Machine machine = open(options);
  return play_on(machine, scenario);
}

std::vector<std::string> workload_names() {
  std::vector<std::string> names;
  for (const auto& file : std::filesystem::directory_iterator(source_dir() / "scenarios/workloads"))
    names.push_back(file.path().stem());
  std::ranges::sort(names);
  return names;
}

std::vector<ExpectedRow> expected_rows() {
  std::vector<ExpectedRow> rows;
  std::ifstream table(source_dir() / "scenarios/cases/expected.tsv");
  for (std::string line; std::getline(table, line);) {
    ExpectedRow row;
    std::istringstream(line) >> row.name >> row.policy >> row.verdict >> row.must_find;
    if (row.name != "case") rows.push_back(row);
  }
  return rows;
}

std::vector<ExpectedRow> default_rows() {
  std::vector<ExpectedRow> rows = expected_rows();
  std::erase_if(rows, [](const ExpectedRow& row) { return row.policy != "default"; });
  return rows;
}

std::vector<std::string> sound_case_names() {
  std::vector<std::string> names;
  for (const ExpectedRow& row : default_rows()) {
    if (row.verdict == "proved") names.push_back(row.name);
  }
  return names;
}

std::string why_missing(const std::string& device) {
  try {
    open({.device = device});
    return "";
  } catch (const DeviceError& error) {
    return error.what();
  }
}

std::string input_error_of(const std::function<void()>& action) {
  try {
    action();
    return "no error";
  } catch (const InputError& error) {
    return error.what();
  }
}

std::string as_test_name(std::string text) {
  std::ranges::replace(text, '-', '_');
  return text;
}

TemporaryFolder::TemporaryFolder() {
  std::string pattern = std::filesystem::temp_directory_path() / "dagwright-test-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) throw Error("cannot make " + pattern);
  path_ = pattern;
}

std::string TemporaryFolder::write(const std::string& name, const std::string& text) const {
  std::ofstream(path_ / name, std::ios::binary) << text;
  return path_ / name;
}

}  // namespace dagwright::test
