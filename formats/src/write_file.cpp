#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>

#include "dagwright/formats/files.hpp"
#include "replace_file.hpp"

namespace dagwright::formats {
namespace {

namespace fs = std::filesystem;

void require_written(const std::string& path, std::error_code failure) {
  if (failure) fail(Place::named(path), "cannot be written: " + failure.message());
}

std::error_code write_in_place(const std::string& path, std::string_view text) {
  const int file = open(path.c_str(), O_WRONLY | O_CLOEXEC);
  if (file < 0) return {errno, std::generic_category()};
  const std::error_code failure = write_all(file, text);
  close(file);
  return failure;
}

}  // namespace

std::string destination_of(const std::string& path) {
  constexpr int most_links = 40;
  fs::path end = fs::path(".") / path;
  int links = 0;
  for (std::error_code ignored; fs::is_symlink(end, ignored);) {
    if (++links > most_links)
      require_written(path, make_error_code(std::errc::too_many_symbolic_link_levels));
    end = end.parent_path() / fs::read_symlink(end, ignored);
  }
  return end;
}

void write_file(const std::string& path, std::string_view text) {
  // A pipe or a terminal cannot be replaced, and has no earlier contents to keep.
  if (std::error_code ignored; fs::is_other(path, ignored))
    return require_written(path, write_in_place(path, text));
  Replacement replacement{.text = text, .durable = true};
  if (struct stat earlier{}; stat(path.c_str(), &earlier) == 0)
    replacement.permissions = earlier.st_mode & ACCESSPERMS;
  require_written(path, replace_file(destination_of(path), replacement));
}

}  // namespace dagwright::formats
