#include "finding_output.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

namespace dagwright::cli {

Json finding_json(const studies::CheckResult::Finding& finding) {
  return {{"kind", name_of(finding.kind)},
          {"explanation", finding.explanation},
          {"replay", finding.replay ? Json(*finding.replay) : Json()},
          {"schedule", finding.schedule},
          {"shortest", finding.shortest}};
}

void print_finding(const studies::CheckResult::Finding& finding) {
  fmt::print("{}: {}", name_of(finding.kind), finding.explanation);
  if (!finding.replay) return;
  fmt::print("{} schedule that shows it:\n", finding.shortest ? "A shortest" : "A");
  print_steps(finding.schedule);
  fmt::print("To see it again, give run the same file and options, and --replay {}\n", *finding.replay);
}

}  // namespace dagwright::cli
