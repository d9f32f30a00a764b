#include "dagwright/formats/files.hpp"

#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <system_error>

namespace dagwright::formats {
namespace {

constexpr std::size_t max_yaml_bytes = std::size_t{64} << 20;

std::string last_system_error() { return std::generic_category().message(errno); }

/// Returns whether every byte reached `path`; if not, `errno` says why. A draft is new, durable, and has the
/// permissions of what it is `replacing`.
bool write_through(const std::string& path, std::string_view text, const char* replacing = nullptr) {
  const bool durably = replacing != nullptr;
  std::FILE* const file = std::fopen(path.c_str(), durably ? "wbx" : "wb");
  if (file == nullptr) return false;
  if (struct stat earlier{}; durably && stat(replacing, &earlier) == 0)
    fchmod(fileno(file), earlier.st_mode & ACCESSPERMS);
  const bool written = std::fwrite(text.data(), 1, text.size(), file) == text.size() &&
                       std::fflush(file) == 0 && (!durably || fsync(fileno(file)) == 0);
  return std::fclose(file) == 0 && written;
}

}  // namespace

std::vector<std::string> names_of(std::span<const ShippedFile> files) {
  std::vector<std::string> names;
  for (const ShippedFile& file : files) names.emplace_back(file.name);
  return names;
}

std::string read_file(const std::string& path, std::size_t max_bytes) {
  const Place place = Place::named(path);
  const std::unique_ptr<gzFile_s, decltype(&gzclose)> file(gzopen(path.c_str(), "rb"), gzclose);
  if (!file) fail(place, "cannot be opened: " + last_system_error());
  const std::string too_large = fmt::format("holds more than the limit of {} MiB", max_bytes >> 20);
  if (std::error_code error; std::filesystem::file_size(path, error) > max_bytes && !error)
    fail(place, too_large);
  std::string text;
  std::array<char, 1 << 16> block;
  for (int count = 0; (count = gzread(file.get(), block.data(), block.size())) > 0;) {
    text.append(block.data(), static_cast<std::size_t>(count));
    if (text.size() > max_bytes) fail(place, too_large);
  }
  int status = Z_OK;
  gzerror(file.get(), &status);
  if (status == Z_ERRNO) fail(place, "cannot be read: " + last_system_error());
  if (status != Z_OK) fail(place, "the gzip data is cut short or damaged");
  if (constexpr std::string_view mark = "\ufeff"; text.starts_with(mark)) text.erase(0, mark.size());
  return text;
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

void write_file(const std::string& path, std::string_view text) {
  std::error_code ignored;
  // A pipe or a terminal cannot be replaced, and has no earlier contents to keep.
  if (std::filesystem::is_other(path, ignored)) {
    if (!write_through(path, text)) fail(Place::named(path), "cannot be written: " + last_system_error());
    return;
  }
  const std::string target = std::filesystem::weakly_canonical(path, ignored);
  const std::string draft = fmt::format("{}.{}.part", target, getpid());
  if (write_through(draft, text, target.c_str()) && std::rename(draft.c_str(), target.c_str()) == 0) return;
  const std::string cause = last_system_error();
  std::filesystem::remove(draft, ignored);
  fail(Place::named(path), "cannot be written: " + cause);
}

}  // namespace dagwright::formats
