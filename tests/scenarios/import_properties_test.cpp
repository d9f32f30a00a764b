#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <algorithm>
#include <array>
#include <random>

#include "import_support.hpp"
#include "support/property.hpp"
#include "write/folding.hpp"

namespace dagwright::test {
namespace {

using scenarios::ImportedTrace;
using scenarios::writing::FlatStep;
using scenarios::writing::FoldedStep;

/// From `low` to `high`.
int pick(int low, int high) { return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(low, high + 1)); }

void play_out(const std::vector<FoldedStep>& steps, std::vector<FlatStep>& played) {
  for (const FoldedStep& step : steps) {
    if (step.body.empty()) played.push_back(step.step);
    for (std::size_t round = 0; round < step.rounds; ++round) play_out(step.body, played);
  }
}

TEST(ImportProperty, FoldingKeepsTheSequenceOfStepsAndTheirTotalTimes) {
  check_property(300, [] {
    std::vector<FlatStep> steps;
    for (int part = pick(1, 12); part > 0; --part) {
      steps.push_back({static_cast<std::uint32_t>(pick(0, 3))});
      const auto period = static_cast<std::size_t>(pick(1, static_cast<int>(steps.size())));
      for (std::size_t more = period * pick(0, 3); more > 0 && steps.size() < 400; --more)
        steps.push_back(steps[steps.size() - period]);
    }
    const int most_ns = pick(0, 1) == 0 ? 5'000 : 100'000;
    for (FlatStep& step : steps) step.amounts = {pick(0, most_ns), pick(0, most_ns)};

    std::vector<FlatStep> played;
    play_out(scenarios::writing::fold(steps), played);
    RC_ASSERT(played.size() == steps.size());
    Nanoseconds work_ns = 0;
    Nanoseconds kernel_ns = 0;
    for (std::size_t index = 0; index < steps.size(); ++index) {
      RC_ASSERT(played[index].shape == steps[index].shape);
      work_ns += played[index].amounts.work_ns - steps[index].amounts.work_ns;
      kernel_ns += played[index].amounts.kernel_ns - steps[index].amounts.kernel_ns;
    }
    RC_ASSERT(std::max(std::abs(work_ns), std::abs(kernel_ns)) <= 2 * std::ssize(steps));
  });
}

/// Records that no machine need have produced: times, streams and correlations are all arbitrary.
MadeTrace arbitrary_trace() {
  constexpr std::array calls{"cudaLaunchKernel",
                             "cuLaunchKernel",
                             "cudaGraphLaunch",
                             "cudaMemcpy",
                             "cudaFree",
                             "cudaEventRecord",
                             "cudaStreamWaitEvent",
                             "cudaEventQuery",
                             "cudaEventSynchronize",
                             "cudaStreamSynchronize",
                             "cudaDeviceSynchronize"};
  constexpr std::array copies{"Memcpy HtoD (Pageable -> Device)", "Memcpy DtoH (Device -> Pageable)",
                              "Memcpy PtoP"};
  const int scale_us = pick(0, 1) == 0 ? 1 : 100;
  const auto span = [&] {
    const int begin_us = scale_us * pick(0, 20);
    return MadeTrace::Span{begin_us, begin_us + scale_us * pick(0, 6)};
  };
  MadeTrace trace;
  trace.launch("k", 0, span());
  for (int records = pick(0, 60); records > 0; --records) {
    trace.thread = pick(1, 3);
    trace.device = pick(0, 1);
    trace.correlation = pick(0, 20);
    const int kind = pick(0, 9);
    if (kind < 4) trace.call(calls.at(pick(0, calls.size() - 1)), span());
    if (kind < 3) trace.sync_record(pick(0, 3), pick(0, 3), pick(0, 20));
    if (kind >= 4 && kind < 7) trace.operation("kernel", "k", span(), pick(0, 2));
    if (kind == 7) trace.operation("gpu_memset", "Memset", span(), pick(0, 2), pick(0, 99));
    if (kind > 7) trace.operation("gpu_memcpy", copies.at(pick(0, 2)), span(), pick(0, 2), pick(0, 99));
  }
  return trace;
}

TEST(ImportProperty, AnyTraceGivesAScenarioThatCompletes) {
  check_property(300, [] {
    const ImportedTrace imported = arbitrary_trace().import();
    RC_LOG() << imported.scenario;
    const studies::RunResult direct = replay(imported);
    RC_ASSERT(direct.outcome == studies::Outcome::completed);
    RC_ASSERT(direct.play.commands == imported.kernels + imported.copies + imported.fills);
    const auto hurried =
        scenarios::parse_scenario({"imported.yaml", imported.scenario}, {{"host_percent", "0"}});
    RC_ASSERT(studies::run_scenario(hurried, {}).outcome == studies::Outcome::completed);
  });
}

/// Runs a random loop on a simple machine with three streams, whose threads take turns.
class TracedMachine {
 public:
  MadeTrace run() {
    std::vector<std::array<int, 4>> body(pick(3, 25));
    for (auto& action : body) action = {pick(0, 11), pick(0, 2), pick(0, 2), pick(1, 300)};
    for (int round = pick(3, 8); round > 0; --round) {
      launch(0, 50);
      for (const auto& [kind, stream, other, time_us] : body)
        act(kind, stream, other, time_us + pick(0, time_us / 5));
    }
    return trace_;
  }

 private:
  void act(int kind, int stream, int other, int time_us) {
    if (kind < 6) launch(stream, time_us);
    if (kind == 6 || kind == 7) now_us_ += time_us;
    if (kind == 8) call("cudaStreamSynchronize", std::max(now_us_, free_us_.at(stream)) + 3, stream);
    if (kind == 9) trace_.thread = other;
    if (kind < 10) return;
    const int record = trace_.call("cudaEventRecord", {now_us_, now_us_ + 1});
    call("cudaStreamWaitEvent", ++now_us_ + 1, stream, other, record);
    free_us_.at(stream) = std::max(free_us_.at(stream), free_us_.at(other));
  }

  void call(const char* function, int end_us, int stream, int other = -1, int record = -1) {
    trace_.call(function, {now_us_, end_us});
    if (records_syncs_) trace_.sync_record(stream, other, record);
    now_us_ = end_us + 2;
  }

  void launch(int stream, int time_us) {
    const int begin_us = std::max(now_us_ + 8, free_us_.at(stream)) + 1;
    free_us_.at(stream) = begin_us + time_us;
    trace_.launch(fmt::format("k{}", stream), now_us_, {begin_us, begin_us + time_us}, stream);
    now_us_ += 10;
  }

  MadeTrace trace_;
  bool records_syncs_ = pick(0, 1) == 1;
  int now_us_ = 0;
  std::array<int, 3> free_us_{};
};

TEST(ImportProperty, ATraceOfASimpleMachineReplaysFaithfully) {
  check_property(200, [] {
    const ImportedTrace imported = TracedMachine().run().import();
    RC_LOG() << imported.scenario << imported.model;
    const double traced_us = static_cast<double>(imported.device_span_ns) / 1e3;
    // A loop's means may move part of one round, which counts in a trace this short.
    constexpr double moved_us = 100;
    RC_ASSERT(std::abs(span_us(replay(imported)) - traced_us) <= 0.05 * traced_us + moved_us);
  });
}

TEST(ImportProperty, TheOrderOfAFilesEventsDoesNotMatter) {
  check_property(50, [] {
    MadeTrace trace = TracedMachine().run();
    const std::string in_order = trace.import().scenario;
    std::shuffle(trace.events.begin(), trace.events.end(), std::mt19937(pick(0, 1000)));
    RC_ASSERT(trace.import().scenario == in_order);
  });
}

}  // namespace
}  // namespace dagwright::test
