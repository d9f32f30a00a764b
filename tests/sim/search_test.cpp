#include "dagwright/check/search.hpp"

#include <gmock/gmock.h>
#include <rapidcheck.h>

#include "dagwright/catalog.hpp"
#include "dagwright/seams/atomic.hpp"
#include "dagwright/seams/shared_mutex.hpp"
#include "sim/search_scenario.hpp"
#include "support/property.hpp"

namespace dagwright::test {
namespace {

using check::SearchResult;
using check::Verdict;
using scenarios::load_scenario;
using testing::HasSubstr;

class SoundCase : public testing::TestWithParam<std::string> {};

TEST_P(SoundCase, IsProvedUnderDefault) {
  const std::vector<formats::Overrides> drivers{
      {}, {{"needs_flush", "true"}}, {{"hardware_queues", "1"}, {"queue_depth", "2"}}};
  for (const formats::Overrides& costs : drivers) {
    const SearchResult result = search_scenario(load_scenario(GetParam()), costs);
    EXPECT_EQ(result.verdict, Verdict::proved);
    EXPECT_TRUE(result.findings.empty()) << result.findings.at(0).explanation;
  }
}

INSTANTIATE_TEST_SUITE_P(Search, SoundCase, testing::ValuesIn(sound_case_names()),
                         [](const auto& test) { return as_test_name(test.param); });

/// Two threads that read, write, wait for and signal two cells. Returns what the cells end with.
std::array<int, 2> play_scripts(Platform& platform, const std::array<std::vector<int>, 2>& scripts) {
  using Cells = std::array<int, 2>;
  Guarded<Cells> cells(platform);
  Condition changed(platform);
  const auto play = [&](const std::vector<int>& script, int carried) {
    for (std::size_t step = 0; step < script.size(); ++step) {
      platform.checkpoint("before a step", step, carried);
      const int cell = script[step] % 2;
      const int action = script[step] / 2;
      if (action <= 1) carried += cells.lock()->at(cell);
      if (action >= 2 && action <= 4) cells.lock()->at(cell) = carried;
      if (action == 3) changed.notify_one();
      if (action == 4) changed.notify_all();
      if (action == 5) cells.lock_when(changed, [&](const Cells& now) { return now.at(cell) != 0; });
    }
  };
  const ThreadId other = platform.spawn("other", [&] { play(scripts[1], 10); });
  play(scripts[0], 1);
  platform.join(other);
  return *cells.lock();
}

TEST(Search, FindsAHangThatOnlySomeSchedulesHave) {
  const SearchResult result = search_scenario(load_scenario("accessors-in-opposite-order"));
  ASSERT_EQ(result.verdict, Verdict::faulty);
  EXPECT_THAT(result.findings.at(0).explanation, HasSubstr("is held by thread right"));
}

TEST(Search, ReachesTheBatchedInlineAndBackPressurePathsOfASmallChain) {
  const SearchResult result = search_scenario(load_scenario("chain", {{"n", "4"}}));
  EXPECT_EQ(result.verdict, Verdict::proved);
  for (const DriverCall call : {DriverCall::launch, DriverCall::batch_launch, DriverCall::event_wait}) {
    EXPECT_GT(result.driver_calls[call], 0U) << driver_call_names.at(index_of(call));
  }
  EXPECT_GT(result.counters[Work::pause], 0U);
}

TEST(Search, ProvesOneCompletionThatWakesWaitersOfTwoStreams) {
  EXPECT_EQ(search_scenario(scenario_of(R"(
queues: {q: {}, s: {in_order: true}}
memory: {p: 8, r: 8}
threads:
  main: [{fill: p}, {barrier: q}, {host_task: h, queue: s}]
  other: [{fill: r, event: e}, {barrier: s, after: [e]}])"))
                .verdict,
            Verdict::proved);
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

TEST(Search, SamplesWhatItCannotExhaust) {
  // The hang needs the other thread to get in halfway, which a depth-first search takes for ever to try.
  const SearchResult result =
      check::search(load_model(default_model), {.merge_states = false, .budget = std::chrono::seconds(2)},
                    [](const World& world) {
                      Atomic<int> count(world.platform);
                      const auto add_many = [&] {
                        for (int round = 0; round < 40; ++round) count.fetch_add(1);
                      };
                      const ThreadId other = world.platform.spawn("other", [&] {
                        if (count.load() == 20) world.platform.poll_until([] { return false; });
                        add_many();
                      });
                      add_many();
                      world.platform.join(other);
                    });
  EXPECT_EQ(result.verdict, Verdict::faulty);
  EXPECT_GT(result.sampled_executions, 0U);
}

TEST(Search, BruteForceAndMergingFindTheSameOutcomesOnRandomTinyPrograms) {
  const CostModel model = load_model(default_model);
  check_property(2000, [&] {
    const auto script = rc::gen::resize(
        4, rc::gen::container<std::vector<int>>(rc::gen::resize(rc::kNominalSize, rc::gen::inRange(0, 12))));
    const std::array<std::vector<int>, 2> scripts{*script, *script};
    const auto outcomes = [&](bool merge_states) {
      std::set<std::array<int, 2>> ends;
      const Verdict verdict = check::search(model, {.merge_states = merge_states}, [&](const World& world) {
                                ends.insert(play_scripts(world.platform, scripts));
                              }).verdict;
      // A hang ends a search, so the ends that were seen before it are a matter of order.
      return verdict == Verdict::proved ? std::optional(ends) : std::nullopt;
    };
    RC_ASSERT(outcomes(true) == outcomes(false));
  });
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
                               world.platform.spawn("writer", [&] { const std::scoped_lock lock(mutex); });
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
