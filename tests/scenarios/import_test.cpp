#include "dagwright/scenarios/import.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "support/scenarios.hpp"

namespace dagwright::test {
namespace {

using scenarios::import_trace;
using scenarios::ImportedTrace;
using testing::HasSubstr;

std::string event(const char* category, const char* name, int begin_us, int duration_us, int correlation,
                  int stream = 7) {
  return fmt::format(
      R"({{"ph": "X", "cat": "{}", "name": "{}", "ts": {}, "dur": {}, "args": {{"correlation": {}, "stream": {}, "bytes": 64}}}})",
      category, name, 1'700'000'000'000'000 + begin_us, duration_us, correlation, stream);
}

ImportedTrace import_text(const std::string& text) {
  return import_trace(TemporaryFolder().write("trace.json", text));
}
ImportedTrace import_events(const std::vector<std::string>& events) {
  return import_text(fmt::format(R"({{"traceEvents": [{}]}})", fmt::join(events, ",")));
}

TEST(Import, TurnsGapsIntoWorkAndSynchronisationsIntoWaits) {
  const ImportedTrace imported =
      import_events({event("cuda_runtime", "cudaLaunchKernel", 0, 5, 1),
                     event("kernel", "void ns::scale<float>(int)", 10, 100, 1),
                     event("cuda_runtime", "cudaMemsetAsync", 25, 5, 2),
                     event("gpu_memset", "Memset (Device)", 110, 500, 2),
                     event("cuda_runtime", "cudaEventSynchronize", 30, 85, 3),
                     event("cuda_runtime", "cudaMemcpy", 120, 500, 4),
                     event("gpu_memcpy", "Memcpy DtoH (Device -> Pageable)", 610, 2, 4)});
  EXPECT_THAT(imported.scenario, testing::EndsWith(R"(
    - {kernel: scale, time: 100 us, event: e(0)}
    - {work: 20 us}
    - {fill: device_target, bytes: 64}
    - {wait: e(0)}
    - {work: 5 us}
    - {copy: device_source, to: pageable_target, bytes: 64}
    - {wait: stream}
)"));
  EXPECT_EQ(imported.device_span_ns, 602'000);
  EXPECT_EQ(play_on({}, scenario_of(imported.scenario)).commands, 3U);
}

TEST(Import, KeepsTheTimeOfALaunchThatStalledAnIdleDevice) {
  const ImportedTrace imported = import_events(
      {event("cuda_runtime", "cudaLaunchKernel", 0, 5, 1), event("kernel", "k", 10, 10, 1),
       event("cuda_runtime", "cudaLaunchKernel", 100, 5000, 2), event("kernel", "k", 5105, 10, 2)});
  EXPECT_THAT(imported.scenario, HasSubstr("{work: 5.095 ms}"));
}

TEST(Import, KeepsAwkwardKernelNamesApartAndAsText) {
  const ImportedTrace imported =
      import_events({event("kernel", R"(a\"}, {x: <b>\n)", 0, 1, 1), event("kernel", "", 2, 1, 2),
                     event("kernel", "f<1>", 4, 1, 3), event("kernel", "f<2>", 6, 1, 4)});
  EXPECT_EQ(scenario_of(imported.scenario).kernels.size(), 4U);
}

TEST(Import, RefusesWhatItCannotUseWithTheCause) {
  const auto error_of = [](const std::string& text) { return input_error_of([&] { import_text(text); }); };
  EXPECT_THAT(error_of(""), HasSubstr("trace.json: the file is empty"));
  EXPECT_THAT(error_of(R"({"traceEvents": [{"ph": )"), HasSubstr("not a whole JSON file"));
  EXPECT_THAT(error_of(R"({"name": 1})"), HasSubstr("no traceEvents"));
  EXPECT_THAT(error_of(R"({"traceEvents": [1, {}]})"), HasSubstr("no kernels, copies or fills"));
  EXPECT_THAT(error_of(R"([{"ph": "X", "cat": "kernel"}])"),
              HasSubstr("event 1 needs numbers for ts and dur"));
  EXPECT_THAT(error_of("\x1f\x8b\x08"), HasSubstr("cut short"));
  EXPECT_THAT(
      error_of(fmt::format("[{}, {}]", event("kernel", "k", 0, 1, 1, 7), event("kernel", "k", 0, 1, 2, 8))),
      HasSubstr("2 streams"));
}

struct PublicTrace {
  const char* name;
  std::uint64_t kernels;
  std::uint64_t copies;
  std::uint64_t fills;
  double device_span_us;
};

class QwenTrace : public testing::TestWithParam<PublicTrace> {};

// The traces are from AMD-AGI/TraceLens (MIT licence), and are not part of this repository.
TEST_P(QwenTrace, ImportsWithItsCountsAndReplaysWithinFivePercent) {
  const PublicTrace& trace = GetParam();
  const std::filesystem::path path =
      source_dir().parent_path() / "shared/traces" / fmt::format("{}-qwen-0.5b.json.gz", trace.name);
  if (!exists(path)) GTEST_SKIP() << path << " is not here";
  const ImportedTrace imported = import_trace(path);
  EXPECT_NEAR(static_cast<double>(imported.device_span_ns) / 1e3, trace.device_span_us, 0.5);

  const studies::RunResult result =
      studies::run_scenario(scenario_of(imported.scenario), {{.policy = "direct"}});
  ASSERT_EQ(result.outcome, studies::Outcome::completed);
  EXPECT_EQ(result.play.driver_calls[DriverCall::launch], trace.kernels);
  EXPECT_EQ(result.play.driver_calls[DriverCall::copy], trace.copies);
  EXPECT_EQ(result.play.driver_calls[DriverCall::fill], trace.fills);
  EXPECT_NEAR(static_cast<double>(*result.device_span_ns) / 1e3, trace.device_span_us,
              0.05 * trace.device_span_us);
}

INSTANTIATE_TEST_SUITE_P(, QwenTrace,
                         testing::Values(PublicTrace{"h100", 1465, 1, 241, 49'653},
                                         PublicTrace{"mi300", 1516, 1, 0, 47'086}),
                         [](const auto& test) { return test.param.name; });

}  // namespace
}  // namespace dagwright::test
