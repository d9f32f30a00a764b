#pragma once

#include <filesystem>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

namespace dagwright::hw {

/// One compiled kernel's place in the cache on disk, which processes share. It only ever saves time: an entry
/// that is damaged counts as missing, and one that cannot be written is dropped.
class DiskEntry {
 public:
  /// `circumstances` are all else that can change the result: options, device, driver and compiler. A source
  /// that may include another file has no entry, since that file could change.
  DiskEntry(std::string_view source, std::initializer_list<std::string_view> circumstances);

  /// False if the cache is off.
  explicit operator bool() const { return !path_.empty(); }

  std::optional<std::string> read() const;
  void write(std::string_view image) const;

 private:
  std::filesystem::path path_;
};

}  // namespace dagwright::hw
