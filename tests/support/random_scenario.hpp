#pragma once

#include <functional>
#include <string>

namespace dagwright::test {

struct RandomScenarios {
  int count = 100;
  int max_threads = 3;
  int max_steps = 40;  ///< In each thread, before loops.
  bool pinned_memory = true;
  bool loops = true;
};

/// Has RapidCheck draw scenarios that can neither hang nor race, from a fixed seed, and adds a test failure
/// with the shrunken text of the first for which `holds` says no or throws.
///
/// The environment variables `DAGWRIGHT_TEST_SEED` and `DAGWRIGHT_TEST_SCALE` pick other ones, and more.
void for_random_scenarios(const RandomScenarios& kind,
                          const std::function<bool(const std::string& text)>& holds);

}  // namespace dagwright::test
