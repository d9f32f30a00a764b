#include "cli/command_line.hpp"

namespace dagwright::test {
namespace {

class Help : public CommandLine {
 protected:
  /// The first, which is empty, stands for the program itself.
  std::vector<std::string> commands() const {
    const std::string help = dagwright("--help").out;
    std::istringstream listing(help.substr(help.find("Subcommands:")));
    std::vector<std::string> names{""};
    for (std::string line; std::getline(listing, line);) {
      if (line.starts_with("  ") && line[2] != ' ') names.push_back(line.substr(2, line.find(' ', 2) - 2));
    }
    return names;
  }

  std::string example_of(const std::string& command) const {
    const std::string opening = "Example: dagwright ";
    std::istringstream help(dagwright(command + " --help").out);
    for (std::string line; std::getline(help, line);) {
      if (line.starts_with(opening + command)) return line.substr(opening.size());
    }
    return "";
  }
};

TEST_F(Help, OfEveryCommandHasAnExampleThatWorksOrLacksOnlyAGpu) {
  std::filesystem::copy(source_dir() / "examples/profile/small-cnn.json.gz", folder.path() / "trace.json.gz");
  folder.write("my-gpu.yaml", "extends: h100-cuda");
  folder.write("app", fmt::format("#!/bin/sh\nexec '{}' run chain --on host --set n=$1\n", command_path()));
  permissions(folder.path() / "app", std::filesystem::perms::owner_all);
  ASSERT_THAT(commands(), testing::IsSupersetOf({"run", "list"}));
  for (const std::string& command : commands()) {
    const std::string example = example_of(command);
    ASSERT_NE(example, "") << command;
    const bool needs_gpu = example.contains("--on cuda");
    const int finds_a_fault = command == "hunt" ? 1 : 0;
    const Reply reply = dagwright(example, "CUDA_VISIBLE_DEVICES=");
    EXPECT_EQ(reply.code, needs_gpu ? 4 : finds_a_fault) << example << "\n" << reply.error;
  }
}

}  // namespace
}  // namespace dagwright::test
