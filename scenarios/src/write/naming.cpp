#include "naming.hpp"

#include <cctype>

namespace dagwright::scenarios::writing {

std::string short_name(std::string_view signature) {
  constexpr std::size_t longest = 48;
  std::string name;
  int depth = 0;
  for (const char letter : signature) {
    if (letter == '<' || letter == '(' || letter == '[') ++depth;
    if (depth <= 0) name += letter;
    if (letter == '>' || letter == ')' || letter == ']') --depth;
  }
  name.erase(name.find_last_not_of(' ') + 1);
  name.erase(0, name.find_last_of(": ") + 1);
  std::erase_if(name, [](unsigned char letter) { return std::isalnum(letter) == 0 && letter != '_'; });
  return name.empty() ? "kernel" : name.substr(0, longest);
}

}  // namespace dagwright::scenarios::writing
