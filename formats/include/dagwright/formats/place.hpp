#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace dagwright::formats {

/// A spot in a file or, with no line, on the command line.
struct Place {
  std::shared_ptr<const std::string> source;
  std::uint32_t line = 0;
  std::uint32_t column = 0;

  static Place named(std::string source) { return {std::make_shared<const std::string>(std::move(source))}; }
};

/// Of the byte at `offset` in `text`, which begins at `start` or, if that has no line, at the top of its
/// file. Columns count characters.
Place place_in(Place start, std::string_view text, std::size_t offset);

/// Throws `InputError` as "file:line:column: cause".
[[noreturn]] void fail(const Place& place, const std::string& cause);

/// In quotes, cut short if long, and with control characters escaped.
std::string quoted(std::string_view text);

/// "unknown WHAT 'name'", then the nearest known name if one is near, or else the known names.
std::string unknown(std::string_view what, std::string_view name, const std::vector<std::string>& known);

}  // namespace dagwright::formats
