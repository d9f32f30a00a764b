#pragma once

#include <cstdint>
#include <cstdio>
#include <memory>
#include <string>
#include <unordered_map>

#include "dagwright/rules/journal.hpp"

namespace dagwright {

/// A new file in the format of `rules/journal.hpp`. What has been committed survives the process, however
/// that ends. One thread at a time may call it.
class JournalFile {
 public:
  /// Throws `InputError`.
  explicit JournalFile(const std::string& folder);

  void add(const rules::journal::Part& part, std::uint32_t thread = 0, Nanoseconds work_ns = 0);
  /// Adds the text if it is new.
  std::uint32_t number_of(const std::string& text);
  /// A journal with a hole would misdescribe the program, so a failure ends the process.
  void commit();

 private:
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
  std::size_t entries_ = 0;
  std::unordered_map<std::string, std::uint32_t> texts_{{"", 0}};
};

}  // namespace dagwright
