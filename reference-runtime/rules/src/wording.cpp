#include "wording.hpp"

#include <algorithm>
#include <array>

namespace dagwright::rules {

std::string describe_op(const Program& program, Program::OpIndex index) {
  constexpr std::array words{"kernel",        "copy",    "fill",    "host task", "barrier",
                             "host accessor", "release", "destroy", "free",      "work"};
  const Program::Op& op = program.ops[index];
  const Program::Site& site = program.sites[op.site];
  if (index_of(op.kind) >= words.size()) return "the step" + at(site.origin);
  return words.at(index_of(op.kind)) + (site.label.empty() ? "" : " " + site.label) + at(site.origin);
}

std::string describe_race(const Program& program, Program::OpIndex one, Program::OpIndex other,
                          std::uint32_t storage) {
  return describe_op(program, std::min(one, other)) + " and " + describe_op(program, std::max(one, other)) +
         " conflict on " + program.storage[storage].name + ", and nothing makes the one wait for the other\n";
}

}  // namespace dagwright::rules
