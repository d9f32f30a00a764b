// What the calls and operations of a trace become.

#include <gmock/gmock.h>

#include <regex>

#include "import_support.hpp"

namespace dagwright::test {
namespace {

using scenarios::ImportedTrace;
using testing::HasSubstr;
using testing::Not;

/// Without the params, and without the amounts of work.
std::string steps_of(const ImportedTrace& imported) {
  const std::string steps = imported.scenario.substr(imported.scenario.find("threads:"));
  return std::regex_replace(steps, std::regex(R"( \* \w+_percent / 100| *- \{work: .*\}\n)"), "");
}

double work_us(const ImportedTrace& imported) {
  return static_cast<double>(replay(imported).play.host.work_ns) / 1e3;
}

TEST(Import, MovesADeviceClockThatRunsBehindTheHosts) {
  MadeTrace trace;
  trace.launch("k", 1000, {10, 110});
  trace.launch("k", 2000, {1010, 1110});
  EXPECT_NEAR(static_cast<double>(replay(trace.import()).device_span_ns.value()), 1'100'000, 20'000);
}

TEST(Import, TurnsGapsIntoWorkAndSynchronisationsIntoWaits) {
  MadeTrace trace;
  trace.launch("void ns::scale<float>(int)", 0, {10, 110});
  trace.launch("shift", 25, {111, 611});
  trace.call("cudaEventSynchronize", {30, 112});
  trace.call("cudaMemcpy", {120, 620});
  trace.operation("gpu_memcpy", "Memcpy DtoH (Device -> Pageable)", {612, 614});
  const ImportedTrace imported = trace.import();
  EXPECT_EQ(steps_of(imported), R"(threads:
  main:
    - {kernel: scale, event: stream7_event(0), time: 99 us}
    - {kernel: shift, time: 499 us}
    - {wait: stream7_event(0)}
    - {copy: gpu0_source, to: stream7_pageable, bytes: 64}
    - {wait: stream7}
)");
  EXPECT_THAT(imported.scenario, HasSubstr("{work: 20 us * host_percent / 100}"));
  EXPECT_EQ(imported.device_span_ns, 604'000);
  EXPECT_LT(work_us(imported), 30);
}

TEST(Import, ScalesHostGapsAndKernelTimesApart) {
  MadeTrace trace;
  trace.launch("a", 0, {10, 1010});
  trace.call("cudaStreamSynchronize", {10, 1012});
  trace.launch("b", 3000, {3010, 4010});
  const ImportedTrace imported = trace.import();
  EXPECT_NEAR(span_us(replay(imported)), 4000, 2);
  EXPECT_NEAR(span_us(replay(imported, {{"kernel_percent", "50"}})), 3000, 2);
  EXPECT_NEAR(span_us(replay(imported, {{"host_percent", "0"}})), 2012, 2);
}

TEST(Import, KeepsAFirstLaunchApartFromTheWaitWithinIt) {
  MadeTrace trace;
  trace.launch("old", 0, {10, 2010});
  trace.call("cudaLaunchKernel", {100, 5100});
  trace.operation("kernel", "fresh", {5105, 5115});
  const ImportedTrace imported = trace.import();
  EXPECT_THAT(imported.scenario, HasSubstr("# the first launch of fresh"));
  EXPECT_EQ(imported.waits, 1U);
  EXPECT_NEAR(static_cast<double>(imported.first_launch_ns), 3'085'000, 5'000);
  EXPECT_NEAR(span_us(replay(imported)), 5105, 2);
}

TEST(Import, UsesARecordedEdgeEvenThroughAStreamWithNoWork) {
  MadeTrace trace;
  trace.launch("producer", 0, {10, 20}, 1);
  for (const int stream : {1, 2}) {
    const int record = trace.call("cudaEventRecord", {100 * stream, 100 * stream + 1});
    trace.launch("bystander", 100 * stream + 10, {100 * stream + 20, 100 * stream + 30}, 1);
    trace.call("cudaStreamWaitEvent", {100 * stream + 50, 100 * stream + 51});
    trace.sync_record(stream + 1, stream, record);
  }
  trace.launch("consumer", 300, {310, 320}, 3);
  const ImportedTrace imported = trace.import();
  EXPECT_EQ(imported.recorded_edges, 1U);
  EXPECT_EQ(imported.inferred_edges, 0U);
  EXPECT_THAT(steps_of(imported), HasSubstr("producer, queue: stream1, event: stream1_event(0)"));
  EXPECT_THAT(steps_of(imported), HasSubstr("consumer, queue: stream3, after: [stream1_event(0)]"));
}

TEST(Import, InfersAnEdgeOnlyForACommandThatWasHeldUp) {
  MadeTrace trace;
  trace.launch("producer", 0, {10, 1010}, 1);
  trace.launch("independent", 10, {20, 520}, 2);
  trace.call("cudaStreamWaitEvent", {20, 21});
  trace.launch("consumer", 30, {1012, 2012}, 3);
  const ImportedTrace imported = trace.import();
  EXPECT_EQ(imported.inferred_edges, 1U);
  EXPECT_THAT(steps_of(imported), HasSubstr("consumer, queue: stream3, after: [stream1_event(0)]"));
  EXPECT_NEAR(span_us(replay(imported, {{"kernel_percent", "50"}})), 1001, 3);
}

TEST(Import, WaitsForOneStreamOrForAllOfOneDevice) {
  MadeTrace trace;
  trace.launch("a", 0, {10, 110}, 1);
  trace.launch("b", 10, {20, 520}, 2);
  trace.launch("c", 20, {30, 330}, 3);
  trace.device = 1;
  trace.launch("d", 30, {40, 240}, 4);
  trace.call("cudaStreamSynchronize", {40, 112});
  trace.call("cudaDeviceSynchronize", {120, 522});
  const ImportedTrace imported = trace.import();
  EXPECT_EQ(imported.devices, 2U);
  EXPECT_THAT(steps_of(imported), testing::EndsWith(R"(
    - {wait: gpu0_stream1}
    - {wait: gpu0_stream2}
    - {wait: gpu0_stream3}
)"));
}

TEST(Import, WaitsForWhatAStreamWasItselfWaitingFor) {
  MadeTrace trace;
  trace.launch("compute", 0, {10, 20}, 1);
  trace.launch("collective", 10, {20, 5020}, 2);
  trace.call("cudaStreamWaitEvent", {20, 21});
  trace.call("cudaStreamSynchronize", {25, 5022});
  trace.sync_record(1);
  trace.launch("next", 5030, {5040, 5050}, 1);
  const ImportedTrace imported = trace.import();
  EXPECT_THAT(steps_of(imported), HasSubstr("{wait: stream2}"));
  EXPECT_LT(work_us(imported), 30);
}

TEST(Import, ReplaysShortRoundTripsThroughPageableMemory) {
  MadeTrace trace;
  for (int at_us = 0; at_us < 1000; at_us += 40) {
    trace.launch("a", at_us, {at_us + 10, at_us + 20});
    trace.call("cudaMemcpyAsync", {at_us + 8, at_us + 26});
    trace.operation("gpu_memcpy", "Memcpy DtoH (Device -> Pageable)", {at_us + 21, at_us + 23});
  }
  EXPECT_NEAR(span_us(replay(trace.import())), 973, 10);
}

TEST(Import, HasAThreadWaitForAnotherInsteadOfWorking) {
  MadeTrace trace;
  trace.launch("forward", 0, {10, 1010});
  trace.call("cudaStreamSynchronize", {10, 1012});
  trace.thread = 2;
  trace.launch("backward", 1100, {1110, 3110});
  trace.call("cudaStreamSynchronize", {1110, 3112});
  trace.thread = 3;
  trace.call("cudaEventQuery", {9000, 9001});
  trace.thread = 1;
  trace.launch("update", 3200, {3210, 3310});
  const ImportedTrace imported = trace.import();
  EXPECT_EQ(imported.host_threads, 3U);
  EXPECT_EQ(scenario_of(imported.scenario).threads.size(), 2U);
  EXPECT_LT(work_us(imported), 200);
  EXPECT_NEAR(span_us(replay(imported)), 3300, 10);
  EXPECT_NEAR(span_us(replay(imported, {{"kernel_percent", "50"}})), 1750, 10);
}

TEST(Import, TellsPollingFromQueriesMadeInPassing) {
  MadeTrace trace;
  trace.launch("a", 0, {10, 1010});
  for (int at_us = 10; at_us < 13; ++at_us) trace.call("cudaEventQuery", {at_us, at_us + 1});
  trace.launch("b", 20, {1011, 2011});
  for (int at_us = 30; at_us < 2015; at_us += 2) trace.call("cudaEventQuery", {at_us, at_us + 1});
  trace.launch("c", 2020, {2030, 2040});
  const ImportedTrace imported = trace.import();
  EXPECT_THAT(steps_of(imported), HasSubstr("{repeat: 3, do: [{query: latest}]}"));
  EXPECT_THAT(steps_of(imported), HasSubstr("{poll: stream7_event(0)}"));
  EXPECT_LT(work_us(imported), 30);
}

TEST(Import, BlocksOnlyForThePageableCopiesThatBlocked) {
  MadeTrace trace;
  trace.launch("a", 0, {10, 1010});
  trace.call("cudaMemcpyAsync", {10, 15});
  trace.operation("gpu_memcpy", "Memcpy HtoD (Pageable -> Device)", {1011, 1013});
  trace.call("cudaMemcpyAsync", {20, 1018});
  trace.operation("gpu_memcpy", "Memcpy DtoH (Device -> Pageable)", {1014, 1016});
  const ImportedTrace imported = trace.import();
  EXPECT_THAT(steps_of(imported), testing::EndsWith(R"(
    - {copy: staged_source, to: stream7_memory, bytes: 64}
    - {copy: gpu0_source, to: stream7_pageable, bytes: 64}
    - {wait: stream7}
)"));
  EXPECT_LT(work_us(imported), 20);
}

TEST(Import, DoesNotTakeAFullQueueForWork) {
  MadeTrace trace;
  for (int kernel = 0; kernel < 100; ++kernel)
    trace.launch("a", 5 * kernel, {10 + 1000 * kernel, 1010 + 1000 * kernel});
  trace.call("cudaLaunchKernel", {500, 5012});
  trace.operation("kernel", "a", {100'010, 101'010});
  EXPECT_LT(work_us(trace.import()), 10);
}

TEST(Import, KeepsPaceWithAGraphOfShortKernels) {
  MadeTrace trace;
  trace.launch("eager", 0, {10, 12});
  trace.call("cudaGraphLaunch", {20, 40});
  for (int node = 0; node < 500; ++node) trace.operation("kernel", "node", {45 + 2 * node, 47 + 2 * node});
  const ImportedTrace imported = trace.import();
  EXPECT_EQ(imported.graph_launches, 1U);
  EXPECT_NEAR(span_us(replay(imported)), 1035, 30);
}

TEST(Import, KeepsAGapThatNothingExplainsAsAStall) {
  MadeTrace trace;
  trace.launch("a", 0, {10, 110});
  trace.call("cudaMemsetAsync", {10, 15});
  trace.operation("gpu_memset", "Memset (Device)", {5110, 5111});
  trace.call("cudaStreamSynchronize", {20, 5113});
  const ImportedTrace imported = trace.import();
  EXPECT_NEAR(static_cast<double>(imported.stall_ns), 5e6, 5e3);
  EXPECT_NEAR(span_us(replay(imported)), 5101, 5);
  EXPECT_NEAR(span_us(replay(imported, {{"stall_percent", "0"}})), 101, 5);
}

TEST(Import, PlacesOperationsWithNoCallByTheirCorrelation) {
  MadeTrace trace;
  trace.operation("kernel", "earlier", {0, 100});
  trace.launch("traced", 50, {101, 111});
  ++trace.correlation;
  trace.operation("kernel", "untraced", {1000, 1010});
  trace.launch("traced", 2000, {2010, 2020});
  const ImportedTrace imported = trace.import();
  EXPECT_EQ(imported.queued_before_recording, 1U);
  EXPECT_EQ(imported.stall_ns, 0);
  EXPECT_NEAR(span_us(replay(imported)), 2020, 5);
}

TEST(Import, FoldsRoundsButNotAnOddOneOut) {
  MadeTrace trace;
  for (int round = 0, at_us = 0; round < 200; ++round, at_us += round == 100 ? 9000 : 100 + round % 3) {
    trace.launch("a", at_us, {at_us + 10, at_us + 20 + round % 2});
    trace.launch("b", at_us + 50, {at_us + 60, at_us + 70});
  }
  const ImportedTrace imported = trace.import();
  EXPECT_LT(imported.steps, 30U);
  EXPECT_THAT(imported.scenario, HasSubstr("{work: 8.945 ms * host_percent / 100}"));
  EXPECT_EQ(replay(imported).play.commands, 400U);
  EXPECT_NEAR(span_us(replay(imported)), static_cast<double>(imported.device_span_ns) / 1e3, 50);
}

TEST(Import, WritesTheCostsThatItSaw) {
  MadeTrace trace;
  trace.launch("a", 0, {12, 112});
  trace.call("cudaMemcpyAsync", {10, 18});
  trace.operation("gpu_memcpy", "Memcpy HtoD (Pinned -> Device)", {114, 215}, 7, 1'000'000);
  const std::string model = trace.import().model;
  const std::string seen = model.substr(0, model.find("assumed"));
  for (const char* const line :
       {"profiler's overhead", "\nlaunch: 5 us\n", "\ncopy: 8 us\n", "\ndispatch: 2 us\n",
        "\nlaunch_latency: 5 us\n", "\nhost_bandwidth: 10000000000\n"})
    EXPECT_THAT(seen, HasSubstr(line));
  EXPECT_THAT(seen, Not(HasSubstr("\nfill:")));
}

}  // namespace
}  // namespace dagwright::test
