#include "dagwright/formats/place.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <numeric>

#include "dagwright/error.hpp"

namespace dagwright::formats {
namespace {

constexpr std::size_t longest_quote = 80;

bool continues_character(char byte) { return (static_cast<unsigned char>(byte) & 0xc0) == 0x80; }

/// Levenshtein's, ignoring letter case.
std::size_t edit_distance(std::string_view one, std::string_view other) {
  std::vector<std::size_t> row(other.size() + 1);
  std::ranges::iota(row, 0);
  for (const unsigned char letter : one) {
    std::size_t diagonal = row[0]++;
    for (std::size_t column = 1; column < row.size(); ++column) {
      const bool same = std::tolower(letter) == std::tolower(static_cast<unsigned char>(other[column - 1]));
      const std::size_t best = std::min({diagonal + (same ? 0 : 1), row[column] + 1, row[column - 1] + 1});
      diagonal = row[column];
      row[column] = best;
    }
  }
  return row.back();
}

}  // namespace

Place place_in(Place start, std::string_view text, std::size_t offset) {
  if (start.line == 0) start.line = start.column = 1;
  char previous = 0;
  for (const char byte : text.substr(0, offset)) {
    if (byte == '\r' || byte == '\n') {
      start.line += byte == '\n' && previous == '\r' ? 0 : 1;
      start.column = 1;
    } else if (!continues_character(byte)) {
      ++start.column;
    }
    previous = byte;
  }
  return start;
}

void fail(const Place& place, const std::string& cause) {
  if (!place.source) throw InputError(cause);
  if (place.line == 0) throw InputError(fmt::format("{}: {}", *place.source, cause));
  throw InputError(fmt::format("{}:{}:{}: {}", *place.source, place.line, place.column, cause));
}

std::string quoted(std::string_view text) {
  const std::string escaped = fmt::format("{:?}", text.substr(0, longest_quote));
  return fmt::format("'{}{}'", escaped.substr(1, escaped.size() - 2),
                     text.size() > longest_quote ? "..." : "");
}

std::string unknown(std::string_view what, std::string_view name, const std::vector<std::string>& known) {
  constexpr std::size_t most_listed = 24;
  constexpr std::size_t most_compared = 50'000;
  std::string opening = fmt::format("unknown {} {}", what, quoted(name));
  if (known.size() > most_compared) return opening;
  const std::string* nearest = nullptr;
  std::size_t limit = std::min(name.size(), 3 + name.size() / 5);
  for (const std::string& candidate : known) {
    const std::size_t distance =
        edit_distance(name.substr(0, longest_quote), candidate.substr(0, longest_quote));
    if (distance < limit) {
      limit = distance;
      nearest = &candidate;
    }
  }
  if (nearest != nullptr) return fmt::format("{}; did you mean {}?", opening, quoted(*nearest));
  if (known.empty()) return opening + "; there are none";
  return known.size() > most_listed ? opening
                                    : fmt::format("{}; choose from: {}", opening, fmt::join(known, ", "));
}

}  // namespace dagwright::formats
