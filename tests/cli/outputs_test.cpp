// Each kind of file that a command writes.

#include <filesystem>
#include <set>

#include "cli/command_line.hpp"

namespace dagwright::test {
namespace {

namespace fs = std::filesystem;

class Outputs : public CommandLine, public testing::WithParamInterface<const char*> {
 protected:
  Outputs() {
    folder.write("trace.json", R"([{"ph": "X", "cat": "kernel", "name": "k", "ts": 5, "dur": 2.5}])");
    fs::create_directory(results);
  }

  Reply write_to(const std::string& path, const std::string& environment = "") const {
    return dagwright(GetParam() + (" " + path), environment);
  }

  /// A limit on the size of files fails a write part-way, as a full disk does. Pipes are free of it.
  void expect_failure_on_a_full_disk(const std::string& path) const {
    const Reply reply =
        write_to(path, R"(sh -c '{ prlimit --fsize=16 "$@"; echo "exit $?"; } 2>&1 | cat' -)");
    EXPECT_THAT(reply.out, HasSubstr(path + ": cannot be written: File too large"));
    EXPECT_THAT(reply.out, testing::EndsWith("exit 2\n"));
  }

  std::set<std::string> written() const {
    std::set<std::string> names;
    for (const fs::path& file : fs::directory_iterator(results)) names.insert(file.filename());
    return names;
  }

  const fs::path results = folder.path() / "results";
};

TEST_P(Outputs, OnAFullDiskLeaveWhatWasThereAndNothingElse) {
  folder.write("results/old", "earlier");
  expect_failure_on_a_full_disk("results/old");
  expect_failure_on_a_full_disk("results/new");
  EXPECT_EQ(contents("results/old"), "earlier");
  EXPECT_THAT(written(), testing::ElementsAre("old"));
}

TEST_P(Outputs, GoWholeOrNotAtAllToTheEndOfADanglingLink) {
  fs::create_symlink("results/end", folder.path() / "link");
  expect_failure_on_a_full_disk("link");
  EXPECT_THAT(written(), testing::IsEmpty());
  EXPECT_LE(write_to("link").code, 1);
  EXPECT_TRUE(fs::is_symlink(folder.path() / "link"));
  EXPECT_GT(contents("results/end").size(), 16U);
}

TEST_P(Outputs, AreRefusedBeforeTheWorkIfALinkLeadsNowhere) {
  fs::create_symlink("missing/end", folder.path() / "link");
  fs::create_symlink("loop", folder.path() / "loop");
  for (const auto& [path, cause] : {std::pair("link", "folder does not exist"), {"loop", "symbolic links"}}) {
    const Reply reply = write_to(path);
    EXPECT_EQ(reply.code, 2);
    EXPECT_THAT(reply.error, HasSubstr(cause));
    EXPECT_EQ(reply.out, "");
  }
}

INSTANTIATE_TEST_SUITE_P(
    Each, Outputs,
    testing::Values("run chain --set n=3 --trace", "run chain --set n=3 --report",
                    "compare chain --vary n=2,3 --csv", "compare chain --vary n=2,3 --report",
                    "check accessor-taken-twice --dot", "hunt --policy acpp-2024 --find stranded -o",
                    "import trace.json -o", "import trace.json -o made.yaml --model-out"),
    [](const testing::TestParamInfo<const char*>& command) {
      const std::string words = command.param;
      return as_test_name(words.substr(0, words.find(' ')) + words.substr(words.rfind(' ') + 1));
    });

}  // namespace
}  // namespace dagwright::test
