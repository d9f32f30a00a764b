#pragma once

#include <functional>
#include <string>

namespace dagwright::test {

struct RandomScenarios {
  int count = 100;
  int max_threads = 3;
  int max_steps = 40;  ///< In each thread, before loops.
  bool pinned_memory = true;
  bool polls = true;
};

/// Checks that `holds` for scenarios that can neither hang nor race, and shows the smallest for which not.
void for_random_scenarios(const RandomScenarios& kind,
                          const std::function<bool(const std::string& text)>& holds);

}  // namespace dagwright::test
