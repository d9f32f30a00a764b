#pragma once

#include <functional>

#include "dagwright/catalog.hpp"
#include "dagwright/check/search.hpp"
#include "support/scenarios.hpp"

namespace dagwright::test {

/// Calls `go` with a world, or a scheduler, that may have a fault planted in it.
using Go = std::function<void(const World&, const SchedulerFactory&)>;
using Plant = std::function<void(const World& world, const SchedulerFactory& scheduler, const Go& go)>;

inline void plant_nothing(const World& world, const SchedulerFactory& scheduler, const Go& go) {
  go(world, scheduler);
}

inline check::SearchResult search_scenario(const scenarios::Scenario& scenario,
                                           const formats::Overrides& costs = {},
                                           const Plant& plant = plant_nothing) {
  const SchedulerFactory real = load_policy("default").factory();
  return check::search(load_model(default_model, costs), {scenario.devices, scenario.shared_context},
                       [&](const World& given) {
                         plant(given, real, [&](const World& world, const SchedulerFactory& scheduler) {
                           Runtime runtime(world, scheduler);
                           play(scenario, runtime, {.check_data = false});
                         });
                       });
}

}  // namespace dagwright::test
