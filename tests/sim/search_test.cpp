#include "dagwright/check/search.hpp"

#include <gmock/gmock.h>

#include "dagwright/catalog.hpp"
#include "dagwright/seams/atomic.hpp"
#include "dagwright/seams/shared_mutex.hpp"
#include "support/doubles.hpp"
#include "support/scenarios.hpp"

namespace dagwright::test {
namespace {

using check::Finding;
using check::SearchResult;
using check::Verdict;
using scenarios::load_scenario;
using testing::HasSubstr;

using Wrap = std::function<void(const World&, const std::function<void(const World&)>&)>;

SearchResult search_scenario(
    const scenarios::Scenario& scenario, const formats::Overrides& costs = {},
    const Wrap& wrap = [](const World& world, const auto& go) { go(world); }) {
  const SchedulerFactory scheduler = load_policy("default").factory();
  return check::search(load_model(default_model, costs), {scenario.devices, scenario.shared_context},
                       [&](const World& real) {
                         wrap(real, [&](const World& world) {
                           Runtime runtime(world, scheduler);
                           play(scenario, runtime, {.check_data = false});
                         });
                       });
}

class SoundCase : public testing::TestWithParam<std::string> {};

TEST_P(SoundCase, IsProvedUnderDefault) {
  if (GetParam() == "interpreter-lock") GTEST_SKIP() << "it has too many states to search within a test";
  const SearchResult result = search_scenario(load_scenario(GetParam()));
  EXPECT_EQ(result.verdict, Verdict::proved) << result.findings.at(0).explanation;
  std::cout << result.states << " states in " << result.executions << " executions\n";
}

INSTANTIATE_TEST_SUITE_P(Search, SoundCase, testing::ValuesIn(sound_case_names()),
                         [](const auto& test) { return as_test_name(test.param); });

TEST(Search, FindsAHangThatOnlySomeSchedulesHave) {
  const SearchResult result = search_scenario(load_scenario("accessors-in-opposite-order"));
  ASSERT_EQ(result.verdict, Verdict::faulty);
  EXPECT_THAT(result.findings.at(0).explanation, HasSubstr("is held by thread right"));
}

TEST(Search, ReachesTheBatchedInlineAndBackPressurePathsOfASmallChain) {
  const SearchResult result = search_scenario(load_scenario("chain", {{"n", "3"}}));
  EXPECT_EQ(result.verdict, Verdict::proved);
  for (const DriverCall call : {DriverCall::launch, DriverCall::batch_launch, DriverCall::event_wait}) {
    EXPECT_GT(result.driver_calls[call], 0U) << driver_call_names.at(index_of(call));
  }
}

/// Waiters that share a condition are woken one at a time, as in AdaptiveCpp issue 658.
class WakesOnlyOne final : public PlatformDouble {
 public:
  using PlatformDouble::PlatformDouble;
  void notify(SharedId condition, bool /*all*/) override { PlatformDouble::notify(condition, false); }
};

TEST(Search, CatchesAPlantedLostWakeUp) {
  const auto scenario = scenario_of(R"(threads:
  left: [{host_task: h}, {wait: q}]
  right: [{wait: q}])");
  ASSERT_EQ(search_scenario(scenario).verdict, Verdict::proved);
  const SearchResult result = search_scenario(scenario, {}, [](const World& world, const auto& go) {
    WakesOnlyOne platform(world.platform);
    go({platform, world.driver, world.observer});
  });
  ASSERT_EQ(result.verdict, Verdict::faulty);
  EXPECT_EQ(result.findings.at(0).kind, Finding::Kind::deadlock);
  EXPECT_THAT(result.findings.at(0).explanation,
              HasSubstr("nothing wakes it though all that it needs is complete"));
}

SearchResult search_without(DriverCall dropped, const formats::Overrides& costs) {
  return search_scenario(
      load_scenario("cross-queue-dependency"), costs, [&](const World& world, const auto& go) {
        DriverDouble driver(world.driver, [&](DriverCall call) { return call != dropped; });
        go({world.platform, driver, world.observer});
      });
}

TEST(Search, CatchesADroppedStreamWait) {
  const SearchResult result = search_without(DriverCall::stream_wait, {});
  ASSERT_EQ(result.verdict, Verdict::faulty);
  EXPECT_EQ(result.findings.at(0).kind, Finding::Kind::misordered);
}

TEST(Search, CatchesAProducerThatIsNeverFlushed) {
  EXPECT_EQ(search_without(DriverCall::copy, {{"needs_flush", "true"}}).verdict, Verdict::proved);
  EXPECT_EQ(search_without(DriverCall::flush, {{"needs_flush", "true"}}).verdict, Verdict::faulty);
}

TEST(Search, IsInconclusiveWhenItRunsOutOfStates) {
  const auto scenario = load_scenario("two-threads-wait");
  const SearchResult result =
      check::search(load_model(default_model), {.max_states = 50}, [&](const World& world) {
        Runtime runtime(world, load_policy("default").factory());
        play(scenario, runtime, {.check_data = false});
      });
  EXPECT_EQ(result.verdict, Verdict::inconclusive);
}

TEST(Search, MergingStatesLosesNoOutcome) {
  const auto sums = [](bool merge_states) {
    std::set<int> seen;
    const SearchResult result =
        check::search(load_model(default_model), {.merge_states = merge_states}, [&](const World& world) {
          Atomic<int> sum(world.platform);
          const auto add_carelessly = [&] {
            for (int round = 0; round < 3; ++round) sum.store(sum.load() + 1);
          };
          const ThreadId other = world.platform.spawn("other", add_carelessly);
          add_carelessly();
          world.platform.join(other);
          seen.insert(sum.load());
        });
    EXPECT_EQ(result.verdict, Verdict::proved);
    return seen;
  };
  EXPECT_EQ(sums(false), (std::set{2, 3, 4, 5, 6}));
  EXPECT_EQ(sums(true), sums(false));
}

TEST(Search, TellsHostTasksApartByWhatTheyCaptured) {
  for (const bool doomed : {false, true}) {
    const SchedulerFactory scheduler = load_policy("default").factory();
    const SearchResult result = check::search(load_model(default_model), {}, [&](const World& world) {
      Platform& platform = world.platform;
      Runtime runtime(world, scheduler);
      Atomic<bool> flag(platform);
      Atomic<bool> late(platform);
      const Queue queue = runtime.make_queue();
      const Buffer gate = runtime.make_buffer(1);
      HostAccessor closed = gate.acquire();
      const ThreadId setter = platform.spawn("setter", [&] { flag.store(true); });
      const ThreadId submitter = platform.spawn("submitter", [&] {
        const auto task = [&, captured = flag.load()](const Arguments&) {
          if (late.load() && captured == doomed) platform.poll_until([] { return false; });
        };
        queue.submit(CommandGroup::host_task(task).uses(write(gate)));
      });
      platform.join(setter);
      platform.join(submitter);
      closed.release();
      late.store(true);
      queue.wait();
    });
    EXPECT_EQ(result.verdict, Verdict::faulty) << doomed;
  }
}

TEST(Search, ShowsThatNestedReadersNeedReaderPreference) {
  const auto verdict = [](SharedMutex::Preference preference) {
    return check::search(load_model(default_model), {},
                         [&](const World& world) {
                           SharedMutex mutex(world.platform, preference);
                           const ThreadId writer =
                               world.platform.spawn("writer", [&] { const std::lock_guard lock(mutex); });
                           for (int depth = 0; depth < 2; ++depth) mutex.lock_shared();
                           for (int depth = 0; depth < 2; ++depth) mutex.unlock_shared();
                           world.platform.join(writer);
                         })
        .verdict;
  };
  EXPECT_EQ(verdict(SharedMutex::Preference::readers), Verdict::proved);
  EXPECT_EQ(verdict(SharedMutex::Preference::writers), Verdict::faulty);
}

}  // namespace
}  // namespace dagwright::test
