#include <charconv>

#include "dagwright/check/search.hpp"
#include "dagwright/error.hpp"

namespace dagwright::check {
namespace {

constexpr std::string_view token_prefix = "s2";

}  // namespace

// After the prefix, a choice below 26 is a letter, and any other is its digits and a dot.

std::string token_of(const Choices& choices) {
  std::string token(token_prefix);
  token += '-';
  for (const std::uint32_t choice : choices) {
    token += choice < 26 ? std::string(1, static_cast<char>('a' + choice)) : std::to_string(choice) + ".";
  }
  return token;
}

Choices choices_of(std::string_view token) {
  const auto refuse = [] {
    throw InputError("this is not a replay token; copy the whole of one that check printed");
  };
  if (!token.starts_with(std::string(token_prefix) + "-")) refuse();
  Choices choices;
  const char* const last = token.data() + token.size();
  for (const char* next = token.data() + token_prefix.size() + 1; next != last; ++next) {
    auto choice = static_cast<std::uint32_t>(*next - 'a');
    if (choice >= 26) {
      const auto [end, status] = std::from_chars(next, last, choice);
      if (status != std::errc() || end == last || *end != '.') refuse();
      next = end;
    }
    choices.push_back(choice);
  }
  return choices;
}

}  // namespace dagwright::check
