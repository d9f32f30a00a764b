#include <fmt/format.h>
#include <iconv.h>
#include <zlib.h>

#include <array>
#include <cerrno>
#include <filesystem>
#include <memory>
#include <new>
#include <system_error>
#include <utility>

#include "dagwright/formats/files.hpp"

namespace dagwright::formats {
namespace {

/// Gzip data that inflates to more is measured before it is kept, so that refusing it takes little memory.
constexpr std::size_t most_unmeasured_bytes = std::size_t{128} << 20;

std::string last_system_error() { return std::generic_category().message(errno); }

class FileReader {
 public:
  FileReader(const std::string& path, std::size_t max_bytes)
      : place_(Place::named(path)), max_bytes_(max_bytes), file_(gzopen(path.c_str(), "rb"), gzclose) {
    if (!file_) fail(place_, "cannot be opened: " + last_system_error());
  }

  std::string read() {
    std::error_code not_regular;
    const std::uintmax_t stored_bytes = std::filesystem::file_size(*place_.source, not_regular);
    if (not_regular) return read_up_to(SIZE_MAX, 0);
    require_within_limit(stored_bytes);
    if (gzdirect(file_.get()) != 0) return read_up_to(SIZE_MAX, stored_bytes);
    if (std::string text = read_up_to(most_unmeasured_bytes, 0); bytes_read_ == text.size()) return text;
    while (!next_block().empty()) continue;
    gzrewind(file_.get());
    return read_up_to(SIZE_MAX, std::exchange(bytes_read_, 0));
  }

 private:
  std::string read_up_to(std::size_t most_bytes, std::size_t expected_bytes) {
    std::string text;
    // The spare room lets a parser pad the text without a copy.
    text.reserve(expected_bytes + block_.size());
    for (std::string_view block; !(block = next_block()).empty() && bytes_read_ <= most_bytes;) text += block;
    return text;
  }

  /// Empty at the end.
  std::string_view next_block() {
    const int count = gzread(file_.get(), block_.data(), static_cast<unsigned>(block_.size()));
    int status = Z_OK;
    gzerror(file_.get(), &status);
    if (status == Z_ERRNO) fail(place_, "cannot be read: " + last_system_error());
    if (status != Z_OK) fail(place_, "the gzip data is cut short or damaged");
    require_within_limit(bytes_read_ += static_cast<std::size_t>(count));
    return {block_.data(), static_cast<std::size_t>(count)};
  }

  void require_within_limit(std::uintmax_t bytes) const {
    if (bytes > max_bytes_)
      fail(place_, fmt::format("holds more than the limit of {} MiB", max_bytes_ >> 20));
  }

  Place place_;
  std::size_t max_bytes_;
  std::unique_ptr<gzFile_s, decltype(&gzclose)> file_;
  std::array<char, 1 << 16> block_;
  std::size_t bytes_read_ = 0;
};

std::string from_utf16(std::string wide, const Place& file) {
  std::string text(wide.size() / 2 * 3, '\0');
  char* from = wide.data();
  char* to = text.data();
  std::size_t unread = wide.size();
  std::size_t room = text.size();
  const std::unique_ptr<void, decltype(&iconv_close)> converter(iconv_open("UTF-8", "UTF-16"), iconv_close);
  iconv(converter.get(), &from, &unread, &to, &room);
  text.resize(text.size() - room);
  if (unread != 0) fail(place_in(file, text, text.size()), "this UTF-16 text is cut short or damaged");
  return text;
}

}  // namespace

std::string read_file(const std::string& path, std::size_t max_bytes) {
  try {
    std::string text = FileReader(path, max_bytes).read();
    if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff"))
      return from_utf16(std::move(text), Place::named(path));
    if (constexpr std::string_view mark = "\ufeff"; text.starts_with(mark)) text.erase(0, mark.size());
    return text;
  } catch (const std::bad_alloc&) {
    fail(Place::named(path), "holds more than there is memory for");
  }
}

}  // namespace dagwright::formats
