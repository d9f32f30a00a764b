#include "disk_cache.hpp"

#define XXH_INLINE_ALL
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

#include <cstdlib>
#include <fstream>
#include <map>
#include <sstream>

#include "dagwright/version.hpp"
#include "replace_file.hpp"

namespace dagwright::hw {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view extension = ".dagwright-kernel";
constexpr std::uintmax_t most_bytes = std::uintmax_t{1} << 30;

std::string digest_of(std::string_view text) {
  const XXH128_hash_t hash = XXH3_128bits(text.data(), text.size());
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

/// It covers the name too, so that an entry is not taken for another's.
std::string seal_of(const fs::path& path, std::string_view image) {
  return digest_of(path.filename().string() + digest_of(image));
}

// NOLINTBEGIN(concurrency-mt-unsafe): nothing here changes the environment.
fs::path cache_folder() {
  if (const char* const given = std::getenv("DAGWRIGHT_CACHE"))
    return std::string_view(given) == "off" ? "" : given;
  const char* const base = std::getenv("XDG_CACHE_HOME");
  if (base != nullptr && *base == '/') return fs::path(base) / "dagwright";
  const char* const home = std::getenv("HOME");
  return home != nullptr && *home == '/' ? fs::path(home) / ".cache/dagwright" : "";
}
// NOLINTEND(concurrency-mt-unsafe)

/// Keeps the entries that were written last.
void trim(const fs::path& folder) {
  std::multimap<fs::file_time_type, fs::path, std::greater<>> newest_first;
  std::error_code ignored;
  for (fs::directory_iterator file(folder, ignored); file != fs::directory_iterator();
       file.increment(ignored)) {
    if (file->path().extension() == extension)
      newest_first.emplace(file->last_write_time(ignored), file->path());
  }
  std::uintmax_t bytes = 0;
  for (const auto& [time, path] : newest_first) {
    std::error_code gone;
    const std::uintmax_t size = fs::file_size(path, gone);
    if (!gone && (bytes += size) > most_bytes) fs::remove(path, ignored);
  }
}

}  // namespace

DiskEntry::DiskEntry(std::string_view source, std::initializer_list<std::string_view> circumstances) {
  const fs::path folder = cache_folder();
  if (folder.empty() || source.contains("include")) return;
  std::string key = version + digest_of(source);
  for (const std::string_view circumstance : circumstances) key += digest_of(circumstance);
  path_ = folder / digest_of(key).append(extension);
}

std::optional<std::string> DiskEntry::read() const {
  // It is code that this process will run.
  struct stat status{};
  if (stat(path_.c_str(), &status) != 0 || !S_ISREG(status.st_mode) || status.st_uid != geteuid())
    return std::nullopt;
  std::ifstream file(path_, std::ios::binary);
  std::string seal;
  std::ostringstream rest;
  std::getline(file, seal);
  rest << file.rdbuf();
  std::string image = std::move(rest).str();
  return seal == seal_of(path_, image) ? std::optional(std::move(image)) : std::nullopt;
}

void DiskEntry::write(std::string_view image) const {
  if (path_.empty()) return;
  std::error_code failure;
  fs::create_directories(path_.parent_path(), failure);
  static_cast<void>(
      formats::replace_file(path_, {fmt::format("{}\n{}", seal_of(path_, image), image), S_IRUSR | S_IWUSR}));
  // Names are hashes, so one write in sixteen looks at the whole folder.
  if (path_.filename().native().front() == '0') trim(path_.parent_path());
}

}  // namespace dagwright::hw
