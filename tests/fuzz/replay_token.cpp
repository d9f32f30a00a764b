#include "dagwright/check/search.hpp"
#include "dagwright/scenarios/player.hpp"
#include "default_scheduler.hpp"
#include "target.hpp"

namespace dagwright::fuzz {
namespace {

constexpr const char* sound_program = R"(
buffers: {a: 8}
threads:
  main: [{host_task: t, write: a}, {kernel: k, read_write: a, event: e}, {wait: e}]
  other: [{kernel: k, read: a}, {acquire: a}, {release: a}])";

}  // namespace

void try_input(std::string_view input) {
  static const scenarios::Scenario scenario = scenarios::parse_scenario({"sound.yaml", sound_program});
  static const CostModel model = load_model(default_model);
  const auto choices = unless_refused("this is not a replay token", [&] { return check::choices_of(input); });
  if (!choices) return;
  require(check::choices_of(check::token_of(*choices)) == *choices, "a token reads back as it was written");

  const auto findings = unless_refused("the replay token is not for this scenario", [&] {
    return check::replay(model, {}, *choices, [](const World& world) {
      Runtime runtime(world, default_scheduler());
      play(scenario, runtime, {.check_data = false});
    });
  });
  require(!findings || findings->empty(), "no schedule of a sound program shows a fault");
}

}  // namespace dagwright::fuzz
