#include <algorithm>

#include "dagwright/rules/program_check.hpp"
#include "ideal_run.hpp"
#include "program_graph.hpp"
#include "wording.hpp"

namespace dagwright::rules {
namespace {

/// Names one op that waits for ever, for when the whole story would cost too much.
WaitForGraph name_a_stuck_op(const Program& program, const ProgramGraph& graph) {
  std::vector<bool> comes(num_vertices(graph.waits_for));
  for (const ProgramGraph::Moment moment : graph.order) comes[moment] = true;
  const auto stuck = static_cast<ProgramGraph::Moment>(std::ranges::find(comes, false) - comes.begin());
  return {{{describe_op(program, ProgramGraph::op_of(stuck)),
            {},
            "never ends; use smaller params to see what it waits for",
            true}}};
}

/// Every schedule ends in the same hang, so any one will show it. Short turns keep few commands pending.
WaitForGraph play_to_the_hang(const Program& program, const ProgramGraph& graph, const Limits& limits) {
  constexpr int moves_in_a_turn = 64;
  constexpr std::size_t most_pending = 200'000;
  IdealRun run(program, {true, true});
  for (std::vector<IdealRun::ActorId> moves; !(moves = run.movable()).empty();) {
    if (limits.expired() || run.commands_pending() > most_pending) return name_a_stuck_op(program, graph);
    const bool commands_can_move = moves.back() >= program.threads.size();
    for (const IdealRun::ActorId actor : moves) {
      if (commands_can_move && actor < program.threads.size()) continue;
      for (int move = 0; move < moves_in_a_turn && run.can_move(actor); ++move) run.move(actor);
    }
  }
  return run.wait_for_graph();
}

}  // namespace

std::optional<ProgramVerdict> analyse_program(const Program& program, const Limits& limits) {
  const std::optional<ProgramGraph> graph = ProgramGraph::of(program);
  if (!graph) return std::nullopt;
  const RaceSearch search = find_race(program, *graph, limits);
  // The order that the graph leaves out might be what keeps those two apart.
  if (search.race && graph->has_choices) return std::nullopt;
  return ProgramVerdict{
      search.exhaustive,
      graph->hangs() ? std::optional(play_to_the_hang(program, *graph, limits)) : std::nullopt, search.race};
}

}  // namespace dagwright::rules
