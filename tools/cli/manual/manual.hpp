#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace dagwright::cli::manual {

/// What a shell may offer for a value.
struct Offer {
  std::vector<std::string> words;
  std::string listed;  ///< A kind for `dagwright list` to name, or empty.
  bool files = false;
};

struct Parameter {
  std::vector<std::string> flags;  ///< As typed. None for an operand.
  std::string value;               ///< What the help calls it. Empty for an option that takes none.
  std::string description;
  std::string fallback;
  bool required = false;
  bool repeats = false;
  Offer offer;
};

struct Command {
  std::string name;
  std::string description;
  std::string example;
  std::vector<Parameter> operands;
  std::vector<Parameter> options;
  std::vector<Command> commands;
};

std::string man_page(const Command& program);
std::string bash_completion(const Command& program);
std::string zsh_completion(const Command& program);

/// Puts a backslash before each of the `special` characters.
inline std::string escaped(std::string_view text, std::string_view special) {
  std::string result;
  for (const char letter : text) {
    if (special.contains(letter)) result += '\\';
    result += letter;
  }
  return result;
}

}  // namespace dagwright::cli::manual
