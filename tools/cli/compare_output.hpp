#pragma once

#include <optional>
#include <string>
#include <vector>

#include "dagwright/studies/baseline.hpp"
#include "output.hpp"

namespace dagwright::cli {

/// A ranking and, if there is a baseline, how each of its trials stands against that.
struct Judged {
  studies::Ranking trials;
  std::vector<studies::Baseline::Standing> standings;
};

void print_ranking(const Judged& ranking);
/// An object for each trial.
Json ranking_json(const Judged& ranking);
std::string rankings_csv(const std::vector<Judged>& rankings);

/// As "file, key=value, key=value".
std::string name_of(const studies::Trial& trial);

}  // namespace dagwright::cli
