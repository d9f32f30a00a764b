#pragma once

#include <string>
#include <string_view>

#include "dagwright/rules/program.hpp"

namespace dagwright::rules {

/// " (file:line)", or nothing if the origin is not known.
inline std::string at(Origin origin) {
  if (origin.line == 0) return "";
  const std::string_view path = origin.file;
  return " (" + std::string(path.substr(path.find_last_of('/') + 1)) + ":" + std::to_string(origin.line) +
         ")";
}

/// For the ops that access storage, and "the step" for the rest.
std::string describe_op(const Program& program, Program::OpIndex index);
std::string describe_race(const Program& program, Program::OpIndex one, Program::OpIndex other,
                          std::uint32_t storage);

}  // namespace dagwright::rules
