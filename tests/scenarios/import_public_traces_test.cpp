// The traces are from AMD-AGI/TraceLens, facebookresearch/HolisticTraceAnalysis and GindaChen/nsys-ai (all
// under the MIT licence), and are not part of this repository.

#include <gmock/gmock.h>

#include "dagwright/formats/files.hpp"
#include "import_support.hpp"

namespace dagwright::test {
namespace {

using scenarios::import_trace;
using scenarios::ImportedTrace;

std::filesystem::path path_of(const char* file) {
  const char* const folder = std::getenv("DAGWRIGHT_TEST_TRACES");  // NOLINT(concurrency-mt-unsafe)
  return std::filesystem::path(folder != nullptr ? folder : "") / file;
}

struct Facts {
  const char* file;
  std::uint64_t kernels;
  std::uint64_t copies;
  std::uint64_t fills;
  std::size_t streams;
  double device_span_us;
  double tolerance = 0.05;
  bool bound_by_kernels = false;
};

class PublicTrace : public testing::TestWithParam<Facts> {};

TEST_P(PublicTrace, ImportsWithItsCountsAndReplaysFaithfully) {
  const Facts& facts = GetParam();
  if (!exists(path_of(facts.file)))
    GTEST_SKIP() << path_of(facts.file) << " is not here; set DAGWRIGHT_TEST_TRACES to its folder";
  const ImportedTrace imported = import_trace(path_of(facts.file));
  EXPECT_EQ(imported.streams, facts.streams);
  EXPECT_NEAR(static_cast<double>(imported.device_span_ns) / 1e3, facts.device_span_us, 0.5);

  const studies::RunResult result = replay(imported);
  ASSERT_EQ(result.outcome, studies::Outcome::completed);
  EXPECT_EQ(result.play.driver_calls[DriverCall::launch], facts.kernels);
  EXPECT_EQ(result.play.driver_calls[DriverCall::copy], facts.copies);
  EXPECT_EQ(result.play.driver_calls[DriverCall::fill], facts.fills);
  EXPECT_NEAR(span_us(result), facts.device_span_us, facts.tolerance * facts.device_span_us);
  if (facts.bound_by_kernels) {
    EXPECT_LT(span_us(replay(imported, {{"kernel_percent", "50"}})), 0.95 * span_us(result));
  }
}

INSTANTIATE_TEST_SUITE_P(, PublicTrace,
                         testing::Values(Facts{"h100-qwen-0.5b.json.gz", 1465, 1, 241, 1, 49'653, 0.05, true},
                                         Facts{"mi300-qwen-0.5b.json.gz", 1516, 1, 0, 1, 47'086, 0.05, true},
                                         Facts{"a100-alexnet.json.gz", 79, 16, 3, 2, 12'920'244},
                                         Facts{"three-streams.json.gz", 3, 0, 3, 3, 19'506},
                                         Facts{"a100-training-rank.json.gz", 6080, 1390, 277, 6, 1'231'461,
                                               0.1, true},
                                         Facts{"h100-two-gpus.sqlite", 3442, 904, 22, 2, 969'448}),
                         [](const auto& test) {
                           const std::string file = test.param.file;
                           return as_test_name(file.substr(0, file.find('.')));
                         });

TEST(PublicTraces, OneWithNoDeviceWorkIsRefused) {
  const std::filesystem::path path = path_of("cpu-only.json.gz");
  if (!exists(path)) GTEST_SKIP() << path << " is not here; set DAGWRIGHT_TEST_TRACES to its folder";
  EXPECT_THAT(input_error_of([&] { import_trace(path); }), testing::HasSubstr("no kernels, copies or fills"));
}

TEST(TutorialTrace, PredictsItsModelsTimeUnderCudaGraphs) {
  // Measured on the H100 that made the trace, by the tutorial's script.
  constexpr double graphs_ns = 6'340'000;
  const ImportedTrace imported = import_trace(source_dir() / "examples/profile/small-cnn.json.gz");
  const scenarios::Scenario what_if =
      scenarios::parse_scenario({"cnn.yaml", imported.scenario}, {{"host_percent", "0"}});
  EXPECT_NEAR(static_cast<double>(play_on({}, what_if).elapsed_ns) / graphs_ns, 1, 0.15);
  EXPECT_GT(imported.device_span_ns, 5 * graphs_ns);
}

TEST(PublicTraces, TheShippedMi300xModelIsWhatItsTraceGives) {
  const std::filesystem::path path = path_of("mi300-qwen-0.5b.json.gz");
  if (!exists(path)) GTEST_SKIP() << path << " is not here; set DAGWRIGHT_TEST_TRACES to its folder";
  const std::string model = import_trace(path).model;
  EXPECT_THAT(formats::read_file(source_dir() / "models/profiles/mi300x-hip.yaml", SIZE_MAX),
              testing::HasSubstr(model.substr(0, model.find("\n# For replay only"))));
}

}  // namespace
}  // namespace dagwright::test
