// Loads a scenario, checks it if it is small, and simulates it if it is sound.

#include <algorithm>

#include "dagwright/scenarios/player.hpp"
#include "dagwright/scenarios/unroll.hpp"
#include "dagwright/sim/simulation.hpp"
#include "default_scheduler.hpp"
#include "target.hpp"

namespace dagwright::fuzz {
namespace {

using namespace std::chrono_literals;
using scenarios::Scenario;

constexpr std::string_view file = "/no-such-folder/input.yaml";

bool is_small(const Scenario& scenario) {
  return scenario.objects.size() + scenario.kernels.size() + scenario.queues.size() <= 200 &&
         std::ranges::all_of(scenario.allocations, [](const scenarios::Allocation& allocation) {
           return allocation.size <= 1 << 16;
         });
}

bool is_sound(const rules::Program& program, const rules::Limits& limits) {
  const std::optional<rules::ProgramVerdict> analysed = analyse_program(program, limits);
  const rules::ProgramVerdict verdict = analysed ? *analysed : explore_program(program, limits);
  return verdict.exhaustive && !verdict.deadlock && !verdict.race;
}

/// Whatever `check` passes, `run` must take, so a refusal here escapes.
void simulate(const Scenario& scenario) {
  static const CostModel model = load_model(default_model);
  sim::Simulation simulation(model, {scenario.devices, scenario.shared_context});
  const sim::Ending ending = simulation.run([&](const World& world) {
    Runtime runtime(world, default_scheduler());
    play(scenario, runtime);
  });
  require(ending == sim::Ending::completed, "a sound program completes");
}

}  // namespace

void try_input(std::string_view input) {
  const auto scenario = unless_refused(
      file, [&] { return scenarios::parse_scenario({std::string(file), std::string(input)}); });
  if (!scenario || !is_small(*scenario)) return;
  const rules::Limits limits{500, std::chrono::steady_clock::now() + 50ms};
  const auto program = unless_refused(file, [&] { return unroll(*scenario, limits); }).value_or(std::nullopt);
  if (program && program->ops.size() + program->events.size() <= 1000 && is_sound(*program, limits))
    simulate(*scenario);
}

}  // namespace dagwright::fuzz
