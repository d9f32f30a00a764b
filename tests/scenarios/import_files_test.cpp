// The forms that trace files come in, and those that are refused.

#include <gmock/gmock.h>
#include <sqlite3.h>

#include "dagwright/formats/files.hpp"
#include "dagwright/formats/yaml.hpp"
#include "import_support.hpp"

namespace dagwright::test {
namespace {

using scenarios::import_trace;
using scenarios::ImportedTrace;
using testing::HasSubstr;

std::string error_of(const std::string& text) {
  return input_error_of([&] { import_text(text); });
}

/// The bytes of the database that these statements make.
std::string database_of(const std::string& statements) {
  const TemporaryFolder folder;
  const std::string path = folder.path() / "made.sqlite";
  sqlite3* database = nullptr;
  sqlite3_open(path.c_str(), &database);
  EXPECT_EQ(sqlite3_exec(database, ("BEGIN;" + statements + ";COMMIT").c_str(), nullptr, nullptr, nullptr),
            SQLITE_OK)
      << sqlite3_errmsg(database);
  sqlite3_close(database);
  return formats::read_file(path, SIZE_MAX);
}

/// Two processes, whose correlation numbers clash. The first has an edge from stream 7 to stream 8.
constexpr const char* two_processes = R"(
CREATE TABLE StringIds (id, value);
INSERT INTO StringIds VALUES (1, 'cudaLaunchKernel_v7000'), (2, 'cudaEventRecord_v3020'), (3, 'cuStreamWaitEvent'),
  (4, 'cudaMemcpyAsync_v3020'), (5, 'void f<"a">(int)'), (6, 'cudaGraphLaunch_v10000');
CREATE TABLE CUPTI_ACTIVITY_KIND_RUNTIME (start, end, globalTid, correlationId, nameId);
INSERT INTO CUPTI_ACTIVITY_KIND_RUNTIME VALUES (0, 5000, (1 << 24) + 1, 1, 1), (6000, 7000, (1 << 24) + 1, 2, 2),
  (8000, 9000, (1 << 24) + 1, 3, 3), (10000, 520000, (1 << 24) + 1, 4, 4), (1000, 9000, (2 << 24) + 2, 1, 6);
CREATE TABLE CUPTI_ACTIVITY_KIND_KERNEL (start, end, deviceId, streamId, correlationId, globalPid, demangledName);
INSERT INTO CUPTI_ACTIVITY_KIND_KERNEL VALUES (10000, 510000, 0, 7, 1, 1 << 24, 5);
CREATE TABLE CUPTI_ACTIVITY_KIND_GRAPH_TRACE (start, end, deviceId, streamId, correlationId, globalPid, graphId);
INSERT INTO CUPTI_ACTIVITY_KIND_GRAPH_TRACE VALUES (15000, 315000, 1, 7, 1, 2 << 24, 9);
CREATE TABLE CUPTI_ACTIVITY_KIND_MEMCPY (start, end, deviceId, streamId, correlationId, globalPid, bytes, copyKind,
  srcKind, dstKind);
INSERT INTO CUPTI_ACTIVITY_KIND_MEMCPY VALUES (512000, 514000, 0, 8, 4, 1 << 24, 16, 2, 2, 0),
  (20000, 30000, 0, 0, NULL, 1 << 24, 4096, 11, NULL, NULL);
CREATE TABLE CUPTI_ACTIVITY_KIND_CUDA_EVENT (deviceId, streamId, correlationId, globalPid, eventId);
INSERT INTO CUPTI_ACTIVITY_KIND_CUDA_EVENT VALUES (0, 7, 2, 1 << 24, 40);
CREATE TABLE CUPTI_ACTIVITY_KIND_SYNCHRONIZATION (start, end, deviceId, streamId, correlationId, globalPid, eventId);
INSERT INTO CUPTI_ACTIVITY_KIND_SYNCHRONIZATION VALUES (8000, 9000, 0, 8, 3, 1 << 24, 40))";

TEST(ImportFiles, ReadsAnNsightExportOfTwoProcesses) {
  const ImportedTrace imported = import_text(database_of(two_processes));
  EXPECT_EQ(imported.kernels, 2U);
  EXPECT_EQ(imported.copies, 1U);
  EXPECT_EQ(imported.streams, 3U);
  EXPECT_EQ(imported.devices, 2U);
  EXPECT_EQ(imported.submitting_threads, 2U);
  EXPECT_EQ(imported.recorded_edges, 1U);
  EXPECT_THAT(imported.scenario, HasSubstr("{kernel: graph_9, queue: gpu1_stream7, time: 299 us"));
  EXPECT_THAT(imported.scenario, HasSubstr("to: gpu0_stream8_pageable, bytes: 16"));
  EXPECT_NEAR(span_us(replay(imported)), 504, 20);
}

TEST(ImportFiles, DoesWithoutTablesAndColumnsThatAnExportLacks) {
  const ImportedTrace imported = import_text(database_of(
      "CREATE TABLE CUPTI_ACTIVITY_KIND_KERNEL (start, end, name); INSERT INTO CUPTI_ACTIVITY_KIND_KERNEL "
      "VALUES (0, 7000, 'plain')"));
  EXPECT_THAT(imported.scenario, HasSubstr("{kernel: plain, time: 6 us"));
}

TEST(ImportFiles, LeavesAnExportAndItsFolderAsTheyWere) {
  const TemporaryFolder folder;
  const std::string bytes = database_of(two_processes);
  const std::string path = folder.write("report.sqlite", bytes);
  import_trace(path);
  EXPECT_EQ(formats::read_file(path, SIZE_MAX), bytes);
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
}

TEST(ImportFiles, ReadsTheEarlyProfilersSpelling) {
  const ImportedTrace imported = import_text(R"json([
    {"args": {"correlation": 1}, "ph": "X", "cat": "Runtime", "name": "cudaMemcpy", "tid": "12", "ts": "0", "dur": 30},
    {"ph": "X", "cat": "Memcpy", "name": "Memcpy DtoH (Device -> Pinned)", "pid": 0, "tid": "stream 9", "ts": 1e1,
     "dur": 11, "args": {"correlation": 1, "memory bandwidth (GB/s)": inf}}])json");
  EXPECT_THAT(imported.scenario, HasSubstr("{wait: stream9}"));
  EXPECT_NEAR(span_us(replay(imported)), 11, 0.01);
}

TEST(ImportFiles, FollowsArrowsWhereThereAreNoCorrelationNumbers) {
  const ImportedTrace imported = import_text(R"([
    {"ph": "X", "cat": "cuda_runtime", "name": "hipLaunchKernel", "pid": 5, "tid": 5, "ts": 0, "dur": 7},
    {"ph": "s", "cat": "ac2g", "id": 3, "pid": 5, "tid": 5, "ts": 0},
    {"ph": "X", "cat": "kernel", "name": "void k<1>() [clone .kd]", "pid": 2, "tid": 0, "ts": 10, "dur": 1},
    {"ph": "f", "cat": "ac2g", "id": 3, "pid": 2, "tid": 0, "ts": 10}])");
  EXPECT_EQ(imported.queued_before_recording, 0U);
  EXPECT_THAT(imported.model, HasSubstr("\nlaunch: 7 us"));
  EXPECT_THAT(imported.scenario, HasSubstr("{kernel: k, "));
}

TEST(ImportFiles, KeepsNanosecondsInTimeStampsSince1970) {
  EXPECT_EQ(import_text(R"([{"ph": "X", "cat": "kernel", "ts": 1700000000000000.001, "dur": 1},
                            {"ph": "X", "cat": "kernel", "ts": 1700000000000002.124, "dur": 0.5}])")
                .device_span_ns,
            2'623);
}

TEST(ImportFiles, KeepsAwkwardKernelNamesApartAndAsText) {
  MadeTrace trace;
  for (const char* const name : {R"(a\"}, {x: <script>'#\n\u2028)", "", "f<1>", "f<2>"})
    trace.launch(name, 0, {10, 20});
  const ImportedTrace imported = trace.import();
  EXPECT_EQ(scenario_of(imported.scenario).kernels.size(), 4U);
  const formats::Document document({"imported.yaml", imported.scenario});
  EXPECT_EQ(document.root().require("kernels", "").require("kernel", "").require("description", "").text(""),
            "a\"}, {x: <script>'#\n\u2028");
}

TEST(ImportFiles, RefusesWhatItCannotUseWithTheCause) {
  EXPECT_THAT(error_of(""), HasSubstr("trace.json: the file is empty"));
  EXPECT_THAT(error_of("time,name\n1,k\n"), HasSubstr("neither a PyTorch profiler trace"));
  EXPECT_THAT(error_of(R"({"name": 1})"), HasSubstr("no traceEvents"));
  EXPECT_THAT(error_of(R"({"traceEvents": [1, {}]})"), HasSubstr("no kernels, copies or fills"));
  EXPECT_THAT(error_of(R"({"traceEvents": []} {})"), HasSubstr("more follows"));
  EXPECT_THAT(error_of(R"([{"ph": "X", "cat": "kernel"}])"),
              HasSubstr("event 1 needs numbers for ts and dur"));
  EXPECT_THAT(error_of("\x1f\x8b\x08"), HasSubstr("cut short"));
  EXPECT_THAT(error_of(database_of("CREATE TABLE people (name)")), HasSubstr("not an Nsight Systems export"));
  EXPECT_THAT(error_of(database_of("CREATE TABLE CUPTI_ACTIVITY_KIND_MEMSET (start); "
                                   "INSERT INTO CUPTI_ACTIVITY_KIND_MEMSET VALUES (1)")),
              HasSubstr("each row of CUPTI_ACTIVITY_KIND_MEMSET needs a start, and an end"));
  EXPECT_THAT(input_error_of([] { import_trace("report.nsys-rep"); }),
              HasSubstr("nsys export --type sqlite"));
}

TEST(ImportFiles, NamesTheLineAndColumnOfAFault) {
  const std::map<std::string, std::string> fields{
      {R"("ts": 1,5, "dur": 1)", "2:30: this number has a decimal comma"},
      {R"("ts": "1,5", "dur": 1)", "2:1: event 1 needs numbers for ts and dur"},
      {R"("ts": 1e400, "dur": 1)", "2:1: event 1 needs numbers for ts and dur"},
      {R"("ts": 1, "dur": 1, "ts": 2)", "2:1: event 1 has a duplicate key 'ts'"}};
  for (const auto& [text, message] : fields)
    EXPECT_THAT(error_of("[\r\n"
                         R"({"ph": "X", "cat": "kernel", )" +
                         text + "}]"),
                HasSubstr("trace.json:" + message));
}

TEST(ImportFiles, ReadsAWholeNumberThatIsPrintedAsADecimal) {
  EXPECT_EQ(import_text(R"([{"ph": "X", "cat": "kernel", "ts": 0, "dur": 1, "args": {"stream": 7}},
                            {"ph": "X", "cat": "kernel", "ts": 2, "dur": 1, "args": {"stream": 7.0}}])")
                .streams,
            1U);
}

TEST(ImportFiles, RefusesAFileThatIsCutAnywhere) {
  MadeTrace trace;
  trace.launch("k", 0, {10, 20});
  for (const std::string& json : {trace.text(), fmt::format("[{}]", fmt::join(trace.events, ","))}) {
    for (std::size_t size = 1; size < json.size(); ++size)
      ASSERT_THAT(error_of(json.substr(0, size)), HasSubstr("not a whole JSON file")) << size;
  }
  const std::string database = database_of(two_processes);
  for (std::size_t size = 512; size < database.size(); size += 512)
    ASSERT_THAT(error_of(database.substr(0, size)), HasSubstr("cut short or damaged")) << size;
}

TEST(ImportFiles, RefusesWhatIsBeyondItsLimits) {
  MadeTrace trace;
  for (; trace.device < 33; ++trace.device) trace.launch("k", 0, {10, 20});
  EXPECT_THAT(error_of(trace.text()), HasSubstr("33 devices, above the limit of 32"));
  EXPECT_THAT(error_of(R"([{"ph": "X", "cat": "kernel", "ts": 0, "dur": 3e10}])"),
              HasSubstr("limit of 6 hours"));
  EXPECT_THAT(error_of(database_of(
                  "CREATE TABLE StringIds (id, value); CREATE TABLE CUPTI_ACTIVITY_KIND_KERNEL (start); "
                  "INSERT INTO StringIds VALUES (1, hex(zeroblob(9000000)))")),
              HasSubstr("limit of 16 MiB"));
}

TEST(ImportFiles, ShrinksMemoryThatWouldBeBeyondTheFormatsLimit) {
  const ImportedTrace imported =
      import_text(R"([{"ph": "X", "cat": "gpu_memcpy", "ts": 0, "dur": 1e6, "args": {"bytes": 1e12}}])");
  EXPECT_EQ(scenario_of(imported.scenario).allocations.front().size, std::size_t{128} << 30);
}

}  // namespace
}  // namespace dagwright::test
