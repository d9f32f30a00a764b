#include "dagwright/formats/files.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <system_error>

namespace dagwright::formats {
namespace {}  // namespace

std::vector<std::string> names_of(std::span<const ShippedFile> files) {
  std::vector<std::string> names;
  for (const ShippedFile& file : files) names.emplace_back(file.name);
  return names;
}

std::optional<Source> find_shipped(std::string_view name, std::span<const ShippedFile> shipped) {
  for (const ShippedFile& file : shipped) {
    const std::string file_name = std::string(file.name) + ".yaml";
    if (name == file.name || name == file_name) return Source{file_name, std::string(file.text), true};
  }
  return std::nullopt;
}

Source find_source(const std::string& name_or_path, std::span<const ShippedFile> shipped,
                   std::string_view what, const Place& place, const std::string& folder) {
  const std::filesystem::path path = std::filesystem::path(folder) / name_or_path;
  std::error_code ignored;
  if (std::filesystem::exists(path, ignored) && !std::filesystem::is_directory(path, ignored)) {
    return {path, read_file(path, max_yaml_bytes), false};
  }
  if (std::optional<Source> found = find_shipped(name_or_path, shipped)) return std::move(*found);
  if (std::filesystem::is_directory(path, ignored))
    fail(place, fmt::format("{} is a folder, not a {} file", path.string(), what));
  if (name_or_path.find_first_of("/.") != std::string::npos) {
    fail(place, fmt::format("there is no {} file {}", what, path.string()));
  }
  fail(place, unknown(what, name_or_path, names_of(shipped)));
}

}  // namespace dagwright::formats
