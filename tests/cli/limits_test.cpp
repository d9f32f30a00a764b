// Files that are past a limit of docs/limits.md, given to the command under a cap on memory and time.

#include <filesystem>

#include "cli/command_line.hpp"

namespace dagwright::test {
namespace {

std::string repeated(std::string_view part, std::size_t count) {
  std::string text;
  while (count-- > 0) text += part;
  return text;
}

/// `pattern` once for each number below `count`, with that number for {0} and the next for {1}.
std::string numbered(std::string_view pattern, int count) {
  std::string text;
  for (int number = 0; number < count; ++number)
    text += fmt::format(fmt::runtime(pattern), number, number + 1);
  return text;
}

const std::string one_kernel = "\nthreads: {main: {kernel: k}}\n";

class Limits : public CommandLine {
 protected:
  void SetUp() override {
    if (capped("--version").code != 0) GTEST_SKIP() << "a sanitizer's shadow memory is above the cap";
  }

  Reply capped(const std::string& arguments) const {
    return dagwright(arguments, fmt::format("prlimit --as={} --cpu=20", 512 << 20));
  }

  /// The arguments name a file `big`.
  void expect_refusal(const std::string& arguments, const std::string& cause) const {
    const Reply reply = capped(arguments);
    EXPECT_EQ(reply.code, 2) << arguments << ": " << cause;
    EXPECT_THAT(reply.error, testing::AllOf(HasSubstr("big:"), HasSubstr(cause))) << arguments;
  }

  void expect_scenario_refusal(const std::string& text, const std::string& cause) const {
    folder.write("big", text);
    expect_refusal("run big", cause);
  }

  const std::map<std::string, int> mebibytes_by_reader{{"run big", 64},
                                                       {"run chain --policy big", 64},
                                                       {"run chain --model big", 64},
                                                       {"check chain --expect big", 16},
                                                       {"compare chain --baseline big", 256},
                                                       {"import big -o made.yaml", 2048}};
};

TEST_F(Limits, OnTheSizeOfAFile) {
  for (const auto& [arguments, mebibytes] : mebibytes_by_reader) {
    std::filesystem::resize_file(folder.write("big", "["), (std::uintmax_t{1} << 20) * mebibytes + 1);
    expect_refusal(arguments, fmt::format("limit of {} MiB", mebibytes));
  }
}

TEST_F(Limits, OnTheSizeOfAFileOnceInflated) {
  // Four megabytes that inflate to 4 GiB.
  ASSERT_EQ(shell("(head -c 1M /dev/zero | gzip >part && yes part | head -n 4096 | xargs cat >big)").code, 0);
  for (const auto& [arguments, mebibytes] : mebibytes_by_reader)
    expect_refusal(arguments, fmt::format("limit of {} MiB", mebibytes));
}

TEST_F(Limits, OnAFileThatNeverEnds) {
  std::filesystem::create_symlink("/dev/zero", folder.path() / "big");
  expect_refusal("run big", "limit of 64 MiB");
}

TEST_F(Limits, OnNesting) {
  expect_scenario_refusal("threads: " + std::string(1'000'000, '['), "limit of 64 levels");
  expect_scenario_refusal("threads: " + repeated("[", 20'000'000), "limit of 64 levels");
  expect_scenario_refusal("a0: &a0 x\n" + numbered("a{1}: &a{1} [*a{0}]\n", 100), "limit of 64 levels");
  expect_scenario_refusal("params:\n  n: " + std::string(60'000, '(') + one_kernel, "limit of 32");
  expect_scenario_refusal(
      "buffers:\n" + numbered("  a{0}: {{size: 8, within: a{1}}}\n", 1000) + "  a1000: 8" + one_kernel,
      "more than 64 others");
  folder.write("big", std::string(1'000'000, '['));
  expect_refusal("compare chain --baseline big", "nests deeper");
  expect_refusal("import big -o made.yaml", "not a whole JSON file");
}

TEST_F(Limits, OnWhatAliasesExpandTo) {
  const std::string doubling = numbered("a{1}: &a{1} [*a{0}, *a{0}]\n", 50);
  expect_scenario_refusal("a0: &a0 x\n" + doubling, "limit of 10000000 values");
  expect_scenario_refusal("a0: &a0 " + std::string(60'000, 'x') + "\n" + doubling,
                          "limit of 128 MiB of text");
  expect_scenario_refusal(
      "threads:\n  t0: &a0 [" + repeated("{kernel: k}, ", 3000) + "]\n" + numbered("  t{1}: *a0\n", 1000),
      "limit of 2000000 steps");
}

TEST_F(Limits, OnTheSyntaxOfAFile) {
  expect_scenario_refusal("threads: [" + repeated("a,", 10'000'001) + "]", "limit of 10000000 values");
  expect_scenario_refusal(numbered("%TAG !t{0}! x\n", 200'000) + "---" + one_kernel, "limit of 1000 %TAG");
  expect_scenario_refusal("params: {n: " + repeated("1+", 40'000) + "1}" + one_kernel, "limit of 64 KiB");
  folder.write("big", repeated("x", 9 << 20));
  expect_refusal("compare chain --baseline big", "limit of 8 MiB");
  expect_refusal("check chain --expect big", "limit of 64 KiB");
}

TEST_F(Limits, OnCountsAndAllocation) {
  const std::map<std::string, std::string> declarations{
      {"devices: 33", "to 32"},
      {"queues: {q: {count: 4097}}", "4096"},
      {"kernels: {j: {count: 100001}}", "100000"},
      {"kernels: {k: {args: 1000000000}}", "to 256"},
      {"buffers: {a: {size: 1, count: 1000000000}}", "to 1000000"},
      {"buffers: {a: {size: 1 GiB, count: 257}}", "limit of 256 GiB"},
      {"buffers: {? " + std::string(60'000, 'a') + ": {size: 1, count: 1000000}}", "limit of 128 bytes"},
      {"kernels: {j: {entry: j, count: 100000, source: '{" + std::string(60'000, 'a') + "}'}}",
       "limit of 256 MiB"}};
  for (const auto& [text, cause] : declarations) expect_scenario_refusal(text + one_kernel, cause);
  expect_scenario_refusal("threads:\n" + numbered("  t{0}: {{kernel: k}}\n", 1025), "limit of 1024 threads");
}

TEST_F(Limits, OnWhatStepsName) {
  const std::string buffers = "buffers: {u: {size: 8, count: 3000}}\n";
  const std::map<std::string, std::string> files{
      {buffers + "threads: {main: {kernel: k, read: u(0 .. 2999)}}", "limit of 2048"},
      {"threads: {main: {kernel: k, event: e(0), after: [" + repeated("e(0 .. 900000), ", 10'000) + "]}}",
       "limit of 1000000 members"},
      {buffers + "kernels: {k: {count: 100000}}\n"
                 "threads: {main: {repeat: 9, index: i, do: {kernel: k(i), read: u(0 .. 99)}}}",
       "limit of 4000000"},
      {"kernels: {k: {source: '{}', params: [" + repeated("1, ", 256) + "]}}\nthreads: {main: [" +
           repeated("{kernel: k}, ", 100'000) + "]}",
       "limit of 1000000 params"}};
  for (const auto& [text, cause] : files) {
    expect_scenario_refusal(text, cause);
    expect_refusal("check big", cause);
  }
}

TEST_F(Limits, OnWhatARunKeeps) {
  folder.write("big", R"(threads:
  main:
    - {kernel: k, event: e}
    - {lock: dropped}
    - {unlock: dropped}
    - {lock: held}
    - {set: flag}
    - {set: flag}
    - {send: e, via: c}
    - {receive: e, via: c}
    - {repeat: 19999997, do: {send: e, via: c}}
    - {repeat: 1000000000000, do: {send: e, via: d}}
)");
  const Reply reply = dagwright("run big --on null", fmt::format("prlimit --as={} --cpu=20", 1 << 30));
  EXPECT_EQ(reply.code, 2);
  EXPECT_THAT(reply.error, testing::AllOf(HasSubstr("big:12:"), HasSubstr("limit of 20000000 events")));
}

TEST_F(Limits, OnPoliciesAndModels) {
  folder.write("big", numbered("key{0}: 1\n", 10'001));
  expect_refusal("run chain --model big", "limit of 10000 keys");
  for (int number = 0; number < 64; ++number)
    folder.write(std::to_string(number),
                 number < 63 ? fmt::format("extends: {}", number + 1) : "extends: big");
  folder.write("big", "extends: last");
  folder.write("last", "lanes: 2");
  expect_refusal("run chain --policy 0", "limit of 64 others");
  EXPECT_EQ(capped("run chain --policy 1").code, 0);
}

}  // namespace
}  // namespace dagwright::test
