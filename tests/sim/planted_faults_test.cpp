// Faults that happened in other runtimes, planted through doubles. The search must catch each.

#include <gmock/gmock.h>

#include "sim/faulty_schedulers.hpp"
#include "sim/search_scenario.hpp"

namespace dagwright::test {
namespace {

using check::SearchResult;
using check::Verdict;
using Kind = check::Finding::Kind;
using scenarios::load_scenario;
using testing::HasSubstr;

/// Keeps the real scheduler from announcing commands that its front already has.
class AllButSubmissions final : public Observer {
 public:
  explicit AllButSubmissions(Observer& real) : real_(real) {}
  void started_on_host(ThreadId thread, CommandId command) override {
    real_.started_on_host(thread, command);
  }
  void finished(CommandId command) override { real_.finished(command); }

 private:
  Observer& real_;
};

template <class Faulty>
SearchResult search_behind(const scenarios::Scenario& scenario) {
  return search_scenario(scenario, {}, [](const World& world, const SchedulerFactory& real, const Go& go) {
    AllButSubmissions observer(*world.observer);
    const World inner{world.platform, world.driver, &observer};
    go(world, [&](const Services& services) {
      return std::make_unique<Faulty>(services, real({inner, services.errors}));
    });
  });
}

/// Returns the gravest finding's explanation.
std::string expect_caught(const SearchResult& result, Kind kind) {
  EXPECT_EQ(result.verdict, Verdict::faulty);
  EXPECT_EQ(result.findings.at(0).kind, kind) << result.findings.at(0).explanation;
  return result.findings.at(0).explanation;
}

TEST(SoundFronts, AreProved) {
  for (const char* const name : {"accessors-from-two-threads", "cross-queue-dependency",
                                 "barrier-covers-eventless-kernel", "shortcut-after-host-task"}) {
    EXPECT_EQ(search_behind<Eager>(load_scenario(name)).verdict, Verdict::proved) << name;
  }
}

TEST(ALazyRuntime, StrandsCommandsAndIsStillProved) {
  const SearchResult result = search_behind<Lazy>(load_scenario("tracked-then-untracked"));
  EXPECT_EQ(result.verdict, Verdict::proved);
  EXPECT_EQ(result.findings.at(0).kind, Kind::stranded);
  EXPECT_THAT(result.findings.at(0).explanation, HasSubstr("kernel produce"));
}

TEST(PlantedFault, ASubmissionWaitsForAHostTask) {
  const auto scenario = scenario_of("threads: {main: [{host_task: h, event: e}, {kernel: k, after: e}]}");
  EXPECT_THAT(expect_caught(search_behind<WaitsInTheCaller>(scenario), Kind::blocking_submit),
              HasSubstr("thread main is blocked inside the submission"));
}

/// AdaptiveCpp issue 658.
class WakesOnlyOne final : public PlatformDouble {
 public:
  using PlatformDouble::PlatformDouble;
  void notify(SharedId condition, bool /*all*/) override { PlatformDouble::notify(condition, false); }
};

TEST(PlantedFault, WaitersThatShareAConditionAreWokenOneAtATime) {
  const auto scenario = scenario_of("threads: {left: [{host_task: h}, {wait: q}], right: [{wait: q}]}");
  ASSERT_EQ(search_scenario(scenario).verdict, Verdict::proved);
  const SearchResult result =
      search_scenario(scenario, {}, [](const World& world, const SchedulerFactory& scheduler, const Go& go) {
        WakesOnlyOne platform(world.platform);
        go({platform, world.driver, world.observer}, scheduler);
      });
  EXPECT_THAT(expect_caught(result, Kind::deadlock),
              HasSubstr("nothing wakes it though all that it needs is complete"));
}

TEST(PlantedFault, TakingABatchAndHandingItOverAreTwoSteps) {
  const auto scenario = scenario_of("threads: {left: [{kernel: k}, {wait: q}], right: [{wait: q}]}");
  ASSERT_EQ(search_behind<Lazy>(scenario).verdict, Verdict::proved);
  EXPECT_THAT(expect_caught(search_behind<TakesAndHandsOverInTwoSteps>(scenario), Kind::misordered),
              HasSubstr("went on before kernel k"));
}

TEST(PlantedFault, TheWorkerPopsAJobBeforeRunningIt) {
  const auto scenario = scenario_of("threads: {main: [{kernel: k}, {wait: q}]}");
  EXPECT_THAT(expect_caught(search_behind<WorkerPopsBeforeRunning>(scenario), Kind::misordered),
              HasSubstr("went on before kernel k"));
}

TEST(PlantedFault, AFastPathCommandOvertakesAHeldOne) {
  EXPECT_THAT(expect_caught(search_behind<FastPathOvertakes>(load_scenario("tracked-then-untracked")),
                            Kind::misordered),
              HasSubstr("started before kernel produce"));
}

TEST(PlantedFault, AHostAccessorBlocksWhileHoldingTheGraphLock) {
  EXPECT_THAT(
      expect_caught(search_behind<AccessorBlocksUnderTheLock>(load_scenario("accessors-from-two-threads")),
                    Kind::deadlock),
      HasSubstr("waits to acquire"));
}

TEST(PlantedFault, ACommandsAccessesRegisterOneByOne) {
  expect_caught(search_behind<RegistersAccessesOneByOne>(load_scenario("buffers-in-opposite-order")),
                Kind::deadlock);
}

TEST(PlantedFault, TheFastPathDropsAnotherQueuesEvent) {
  EXPECT_THAT(
      expect_caught(search_behind<DropsEvents>(load_scenario("cross-queue-dependency")), Kind::misordered),
      HasSubstr("started before kernel produce"));
}

TEST(PlantedFault, AKernelQueuedBehindAnotherIgnoresAHostAccessor) {
  // It shows only if the first kernel ends before the release, though no thread looks at the device.
  class IgnoresBuffers final : public Eager {
   public:
    using Eager::Eager;
    Completion tamper(Command& command) override {
      if (command.identity.label == "second") command.accesses.clear();
      return Eager::tamper(command);
    }
  };
  const auto scenario = scenario_of(R"(queues: {s: {in_order: true}}
buffers: {a: 8}
threads: {main: [{acquire: a}, {kernel: first}, {kernel: second, read: a}, {work: 0}, {release: a}]})");
  EXPECT_THAT(expect_caught(search_behind<IgnoresBuffers>(scenario), Kind::misordered),
              HasSubstr("started before host accessor"));
}

TEST(PlantedFault, ABarrierReusesTheLastRecordedEvent) {
  EXPECT_THAT(expect_caught(
                  search_behind<BarrierReusesTheLastEvent>(load_scenario("barrier-covers-eventless-kernel")),
                  Kind::misordered),
              HasSubstr("went on before barrier"));
}

/// Flushes a stream only just after the next one or, if `ever` is false, never. intel/llvm issue 5052, and
/// ROCm/rocm-systems issue 9249.
class FlushesLate final : public DriverDouble {
 public:
  FlushesLate(const World& world, bool ever)
      : DriverDouble(world.driver, [](DriverCall) { return true; }),
        driver_(world.driver),
        ever_(ever),
        owed_(world.platform) {}

 private:
  void do_flush(Stream stream) override {
    const std::optional<Stream> earlier = std::exchange(*owed_.lock(), stream);
    if (!ever_ || earlier.value_or(stream) == stream) return;
    driver_.flush(stream);
    driver_.flush(*earlier);
  }

  Driver& driver_;
  bool ever_;
  Guarded<std::optional<Stream>> owed_;
};

SearchResult search_flushing_late(bool ever, const char* hardware_queues) {
  return search_scenario(load_scenario("cross-queue-dependency"),
                         {{"needs_flush", "true"}, {"hardware_queues", hardware_queues}},
                         [&](const World& world, const SchedulerFactory& scheduler, const Go& go) {
                           FlushesLate driver(world, ever);
                           go({world.platform, driver, world.observer}, scheduler);
                         });
}

TEST(PlantedFault, TheProducersQueueIsNeverFlushed) {
  EXPECT_THAT(expect_caught(search_flushing_late(false, "8"), Kind::deadlock),
              HasSubstr("is ready, but nothing starts it"));
}

TEST(PlantedFault, ADeviceSideWaitIsQueuedAheadOfItsProducer) {
  EXPECT_EQ(search_flushing_late(true, "8").verdict, Verdict::proved);
  expect_caught(search_flushing_late(true, "1"), Kind::deadlock);
}

}  // namespace
}  // namespace dagwright::test
