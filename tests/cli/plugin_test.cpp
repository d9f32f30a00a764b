#include "cli/command_line.hpp"

namespace dagwright::test {
namespace {

class Plugins : public CommandLine {
 protected:
  void build(const std::string& source, const std::string& library) const {
    const Reply built =
        shell(fmt::format("{} -std=c++20 -shared -fPIC -I '{}/reference-runtime/include' '{}' '{}' -o {}",
                          compiler_line(), source_dir().string(), source, runtime_library_path(), library));
    ASSERT_EQ(built.code, 0) << built.error;
  }
};

TEST_F(Plugins, TheExampleBuildsOutsideTheTreeAndWorksInEveryCommand) {
  build(source_dir() / "examples/plugin/serial.cpp", "serial.so");
  const auto checksum = dagwright("run halo --set steps=20 --json").json()["checksum"];
  for (const std::string device : {"sim", "host"})
    EXPECT_EQ(dagwright("run halo --set steps=20 --json --plugin serial.so --policy serial --on " + device)
                  .json()["checksum"],
              checksum);
  EXPECT_EQ(
      dagwright("check shortcut-across-contexts buffers-in-opposite-order --plugin serial.so --policy serial")
          .code,
      0);
  EXPECT_THAT(dagwright("hunt --plugin serial.so --policy serial").out, HasSubstr("found runtime-deadlock"));
  EXPECT_THAT(dagwright("list policies --plugin serial.so").out, HasSubstr("serial"));
  const auto rows =
      dagwright("compare cholesky --plugin serial.so --vary policy.placement=packed,affinity --json")
          .json_lines();
  EXPECT_EQ(rows.at(1)["variant"]["policy.placement"], "packed");
  EXPECT_EQ(rows.at(1)["checksum"], rows.at(0)["checksum"]);
}

TEST_F(Plugins, OneThatIsMissingOrOfAnotherReleaseIsRefused) {
  build(folder.write("old.cpp", R"(extern "C" { const char* dagwright_plugin = "0.0.1"; })"), "old.so");
  EXPECT_THAT(dagwright("run chain --plugin old.so").error, HasSubstr("was built for dagwright 0.0.1"));
  const Reply missing = dagwright("run chain --plugin missing.so");
  EXPECT_EQ(missing.code, 2);
  EXPECT_THAT(missing.error, HasSubstr("missing.so cannot be loaded"));
}

}  // namespace
}  // namespace dagwright::test
