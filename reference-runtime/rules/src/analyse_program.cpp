#include "dagwright/rules/program_check.hpp"
#include "ideal_run.hpp"
#include "program_graph.hpp"

namespace dagwright::rules {
namespace {

/// Every schedule ends in the same hang, so any one will show it.
WaitForGraph play_to_the_hang(const Program& program) {
  IdealRun run(program, HostThreads::unlimited);
  for (std::vector<IdealRun::ActorId> moves; !(moves = run.movable()).empty();) {
    for (const IdealRun::ActorId actor : moves) {
      while (run.can_move(actor)) run.move(actor);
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
  return ProgramVerdict{search.exhaustive,
                        graph->hangs() ? std::optional(play_to_the_hang(program)) : std::nullopt,
                        search.race};
}

}  // namespace dagwright::rules
