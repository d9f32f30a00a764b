#include "exit_codes.hpp"

namespace dagwright::cli {

using studies::Outcome;

ExitCode exit_code_of(check::Verdict verdict) {
  if (verdict == check::Verdict::faulty) return ExitCode::fault_found;
  return verdict == check::Verdict::inconclusive ? ExitCode::inconclusive : ExitCode::success;
}

ExitCode exit_code_of(Outcome outcome) {
  if (outcome == Outcome::completed) return ExitCode::success;
  if (outcome == Outcome::out_of_budget) return ExitCode::inconclusive;
  return outcome == Outcome::device_error ? ExitCode::device_error : ExitCode::fault_found;
}

ExitCode gravest_of(const std::set<ExitCode>& codes) {
  for (const ExitCode gravest : {ExitCode::fault_found, ExitCode::device_error, ExitCode::inconclusive}) {
    if (codes.contains(gravest)) return gravest;
  }
  return ExitCode::success;
}

}  // namespace dagwright::cli
