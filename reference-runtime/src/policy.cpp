#include "dagwright/policy.hpp"

#include <algorithm>
#include <charconv>

namespace dagwright {

bool OptionSpec::accepts(std::string_view value) const {
  if (std::ranges::contains(words, value)) return true;
  std::uint32_t number = 0;
  const char* const last = value.data() + value.size();
  const auto [end, status] = std::from_chars(value.data(), last, number);
  return status == std::errc() && end == last && number >= min_number && number <= max_number;
}

std::size_t OptionSpec::word_index(const OptionValues& values) const {
  return static_cast<std::size_t>(std::ranges::find(words, values.at(name)) - words.begin());
}

std::string OptionSpec::legal_values() const {
  std::string text = max_number == 0 ? "" : std::to_string(min_number) + " to " + std::to_string(max_number);
  for (const std::string& word : words) text += (text.empty() ? "" : ", ") + word;
  return text;
}

}  // namespace dagwright
