#pragma once

#include <functional>
#include <string>
#include <vector>

#include "dagwright/dagwright.hpp"
#include "dagwright/formats/settings.hpp"
#include "timing.hpp"

namespace dagwright::benchmarks {

/// Does the work once, checks its results, and returns the nanoseconds that count.
struct Contender {
  std::string name;
  std::function<double()> run;
};

struct Contest {
  std::string name;
  double items = 1;                  ///< What the times are divided by.
  std::vector<Contender> baselines;  ///< The fastest of them counts.
  std::vector<Contender> ours;
  double target = 0;  ///< The ratio of times not to exceed.
  int rounds = 21;
};

/// The elapsed time of a shipped scenario on a new runtime.
Contender through_player(std::string name, Machine& machine, const std::string& policy,
                         const std::string& scenario, const formats::Overrides& params = {});

/// Runs the contests whose names contain one of the program's arguments, or all. After a warm-up, each round
/// runs every contender once, and a row gives the median of the rounds' ratios. Returns the exit code.
int hold(int count, char** words,
         const std::function<void(const std::function<void(const Contest&)>&)>& list_contests);

}  // namespace dagwright::benchmarks
