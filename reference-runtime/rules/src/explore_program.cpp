#include <algorithm>
#include <unordered_set>
#include <vector>

#include "dagwright/rules/digest.hpp"
#include "dagwright/rules/program_check.hpp"
#include "dagwright/seams/state_writer.hpp"
#include "ideal_run.hpp"

namespace dagwright::rules {

ProgramVerdict explore_program(const Program& program, const Limits& limits, Promises promises) {
  // A state takes about thirty times the words that spell it, so this is some 2 GB of states yet to expand.
  constexpr std::size_t most_words_held = 8'000'000;
  struct Unexpanded {
    IdealRun run;
    std::size_t words;
  };

  ProgramVerdict verdict;
  std::unordered_set<Digest, Digest::Hash> visited;
  std::vector<Unexpanded> stack{{IdealRun(program, promises), 0}};
  std::size_t words_held = 0;
  StateWriter writer;
  while (!stack.empty()) {
    const IdealRun run = std::move(stack.back().run);
    words_held -= stack.back().words;
    stack.pop_back();
    ++verdict.states;
    if (!verdict.race) verdict.race = run.race();
    const std::vector<IdealRun::ActorId> moves = run.movable();
    if (!verdict.deadlock && run.may_hang(moves)) verdict.deadlock = run.wait_for_graph();
    if (verdict.deadlock && !(promises.starts_unasked && promises.host_tasks_at_once)) return verdict;
    if (verdict.race && verdict.deadlock) break;

    for (const IdealRun::ActorId actor : moves) {
      if (visited.size() >= limits.max_states || words_held > most_words_held || limits.expired())
        return verdict;
      IdealRun next = run;
      next.move(actor);
      writer.clear();
      writer(next);
      if (!visited.insert(Digest::of(writer.words())).second) continue;
      stack.push_back({std::move(next), writer.words().size()});
      words_held += stack.back().words;
    }
  }
  verdict.exhaustive = true;
  return verdict;
}

}  // namespace dagwright::rules
