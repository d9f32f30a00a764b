#pragma once

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <sys/wait.h>

#include <cstdlib>
#include <nlohmann/json.hpp>
#include <sstream>

#include "dagwright/formats/files.hpp"
#include "support/scenarios.hpp"

namespace dagwright::test {

using testing::HasSubstr;

/// Runs the command in an empty folder, as a user would from anywhere.
class CommandLine : public testing::Test {
 protected:
  struct Reply {
    int code;
    std::string out;
    std::string error;

    nlohmann::json json() const { return nlohmann::json::parse(out); }

    std::vector<nlohmann::json> json_lines() const {
      std::vector<nlohmann::json> objects;
      std::istringstream lines(out);
      for (std::string line; std::getline(lines, line);) objects.push_back(nlohmann::json::parse(line));
      return objects;
    }
  };

  Reply dagwright(const std::string& arguments, const std::string& environment = "") const {
    return shell(fmt::format("{} '{}' {}", environment, command_path(), arguments));
  }

  Reply shell(const std::string& command) const {
    const std::string line = fmt::format("cd '{}' && {} >out 2>error", folder.path().string(), command);
    const int status = std::system(line.c_str());  // NOLINT(concurrency-mt-unsafe)
    return {WEXITSTATUS(status), contents("out"), contents("error")};
  }

  std::string contents(const char* name) const { return formats::read_file(folder.path() / name, SIZE_MAX); }

  TemporaryFolder folder;
};

}  // namespace dagwright::test
