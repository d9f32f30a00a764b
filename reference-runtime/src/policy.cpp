#include "dagwright/policy.hpp"

#include <algorithm>
#include <charconv>

namespace dagwright {

bool OptionSpec::accepts(std::string_view value) const {
  if (std::find(words.begin(), words.end(), value) != words.end()) return true;
  std::uint32_t number = 0;
  const char* const last = value.data() + value.size();
  return std::from_chars(value.data(), last, number).ptr == last && number >= 1 && number <= max_number;
}

std::string OptionSpec::legal_values() const {
  std::string text = max_number == 0 ? "" : "1 to " + std::to_string(max_number);
  for (const std::string& word : words) text += (text.empty() ? "" : ", ") + word;
  return text;
}

}  // namespace dagwright
