#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "dagwright/formats/place.hpp"

namespace dagwright::formats {

inline constexpr std::size_t max_yaml_bytes = std::size_t{64} << 20;

/// A file that is compiled into the program, so that it is found from any folder.
struct ShippedFile {
  std::string_view name;  ///< Without folder or extension.
  std::string_view text;
};

struct Source {
  std::string name;
  std::string text;
  bool shipped = false;
};

std::vector<std::string> names_of(std::span<const ShippedFile> files);

/// Inflates the file if it is gzipped, and turns text with a byte-order mark into UTF-8 with none. Throws
/// `InputError` if it cannot be read or holds more than `max_bytes`.
std::string read_file(const std::string& path, std::size_t max_bytes);

/// The name may end in `.yaml`.
std::optional<Source> find_shipped(std::string_view name, std::span<const ShippedFile> shipped);

/// The file at `name_or_path` if there is one, else the shipped file of that name. A relative path starts
/// from `folder`. `what` and `place` are for the error.
Source find_source(const std::string& name_or_path, std::span<const ShippedFile> shipped,
                   std::string_view what, const Place& place = {}, const std::string& folder = "");

/// The end of the symbolic links at `path`, whether or not a file is there yet. Throws `InputError` at a
/// loop.
std::string destination_of(const std::string& path);

/// Leaves at the path's destination either the whole text or what was there before. Throws `InputError`.
void write_file(const std::string& path, std::string_view text);

}  // namespace dagwright::formats
