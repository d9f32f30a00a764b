// The search, with its cache, its merging and its reductions, against running every schedule.

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <set>

#include "dagwright/catalog.hpp"
#include "dagwright/check/search.hpp"
#include "dagwright/seams/guarded.hpp"
#include "support/property.hpp"
#include "support/scenarios.hpp"

namespace dagwright::test {
namespace {

enum class Move : std::uint8_t {
  fill,
  fill_after,
  host_task,
  host_task_after,
  update,
  accessor,
  query,
  wait,
  count
};

struct TinyProgram {
  bool in_order = false;
  std::vector<Move> moves;

  /// Returns what the threads could see: the order of their notes, and the answers to queries.
  std::vector<int> play(Runtime& runtime) const {
    Guarded<std::vector<int>> notes(runtime.world().platform);
    const Queue queue = runtime.make_queue({in_order});
    void* const memory = runtime.allocate(1);
    const Buffer buffer = runtime.make_buffer(1);
    Event last;
    for (int number = 0; number < std::ssize(moves); ++number) {
      const Move move = moves[number];
      const auto note = [&notes, number](const Arguments& /*arguments*/) { notes.lock()->push_back(number); };
      if (move == Move::accessor) buffer.acquire();
      if (move == Move::wait) runtime.wait(last);
      if (move == Move::query) {
        const int answer = runtime.is_complete(last) ? -1 : -2;
        notes.lock()->push_back(answer);
      }
      if (move > Move::update) continue;
      CommandGroup group =
          move <= Move::fill_after ? CommandGroup::fill(memory, 1, 0) : CommandGroup::host_task(note);
      if (move == Move::fill_after || move == Move::host_task_after) group.after(last);
      if (move == Move::update) group.uses(read_write(buffer));
      last = queue.submit(group.identify({static_cast<CommandId>(number + 1)}));
    }
    queue.wait();
    return *notes.lock();
  }
};

TEST(CrossCheck, BruteForceAndTheSearchAgreeOnRandomTinyProgramsOfEachScheduler) {
  const CostModel model = load_model(default_model);
  std::map<std::string, SchedulerFactory> schedulers;
  for (const char* const policy :
       {"default", "direct", "dpcpp-2024", "dpcpp-early-exit", "dpcpp-waiting-shortcuts"})
    schedulers[policy] = load_policy(policy).factory();
  schedulers["acpp"] = load_policy("acpp-query-once", {{"flush_after", "0"}}).factory();
  std::set<std::size_t> numbers_of_outcomes;

  check_property(100, [&] {
    const auto any_move = rc::gen::cast<Move>(
        rc::gen::resize(rc::kNominalSize, rc::gen::inRange(0, static_cast<int>(Move::count))));
    const auto length = *rc::gen::resize(rc::kNominalSize, rc::gen::inRange<std::size_t>(1, 4));
    const TinyProgram program{*rc::gen::arbitrary<bool>(),
                              *rc::gen::container<std::vector<Move>>(length, any_move)};
    const std::string policy =
        std::next(schedulers.begin(), *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(0, 6)))->first;
    const auto search = [&](const check::SearchOptions& options) {
      std::set<std::vector<int>> outcomes;
      const check::SearchResult result = check::search(model, options, [&](const World& world) {
        Runtime runtime(world, schedulers.at(policy));
        outcomes.insert(program.play(runtime));
      });
      std::set<int> kinds;
      for (const check::Finding& finding : result.findings) kinds.insert(static_cast<int>(finding.kind));
      return std::tuple(result.exhaustive, outcomes, kinds);
    };
    const auto [all_run, outcomes, kinds] = search({.max_states = 1500, .merge_states = false});
    const auto [all_searched, searched_outcomes, searched_kinds] = search({});
    RC_LOG(policy);
    if (all_run) {
      RC_ASSERT(all_searched && outcomes == searched_outcomes && kinds == searched_kinds);
      numbers_of_outcomes.insert(outcomes.size());
    } else if (all_searched) {
      RC_ASSERT(std::ranges::includes(searched_outcomes, outcomes));
      RC_ASSERT(std::ranges::includes(searched_kinds, kinds));
    }
  });
  EXPECT_GT(numbers_of_outcomes.size(), 1U);
}

TEST(CrossCheck, AStepThatDependsOnSomethingUndeclaredIsRefused) {
  const std::string error = input_error_of([] {
    check::search(load_model(default_model), {}, [](const World& world) {
      Guarded<int> shared(world.platform);
      int undeclared = 0;
      const auto add = [&] {
        for (int round = 0; round < 3; ++round) {
          world.platform.checkpoint("adding", round);
          world.platform.yield();
          const int next = ++undeclared;
          *shared.lock() = next;
        }
      };
      const ThreadId other = world.platform.spawn("other", add);
      add();
      world.platform.join(other);
    });
  });
  EXPECT_NE(error.find("did not repeat itself"), std::string::npos) << error;
}

}  // namespace
}  // namespace dagwright::test
