#include "journal_file.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <atomic>
#include <cstdlib>

#include "dagwright/version.hpp"

namespace dagwright {
namespace {

namespace journal = rules::journal;

std::FILE* open_new_file(const std::string& folder) {
  static std::atomic<int> opened = 0;
  const std::string path = fmt::format("{}/{}-{:09}", folder, getpid(), ++opened);
  std::FILE* const file = std::fopen(path.c_str(), "we");
  if (file == nullptr) throw InputError(fmt::format("{}: cannot create {}", journal::folder_variable, path));
  return file;
}

}  // namespace

JournalFile::JournalFile(const std::string& folder) : file_(open_new_file(folder), std::fclose) {
  std::fprintf(file_.get(), "%s\n", version);
}

void JournalFile::add(const journal::Part& given, std::uint32_t thread, Nanoseconds work_ns) {
  if (entries_ == journal::max_entries) return;
  const journal::Part part = ++entries_ == journal::max_entries ? journal::Full{} : given;
  const journal::Header header{static_cast<std::uint32_t>(part.index()), thread, work_ns};
  std::fwrite(&header, sizeof header, 1, file_.get());
  std::visit([&](const auto& fields) { std::fwrite(&fields, sizeof fields, 1, file_.get()); }, part);
}

std::uint32_t JournalFile::number_of(const std::string& text) {
  const auto [found, is_new] = texts_.try_emplace(text, texts_.size());
  if (is_new) {
    add(journal::Text{static_cast<std::uint32_t>(text.size())});
    if (entries_ < journal::max_entries) std::fwrite(text.data(), 1, text.size(), file_.get());
  }
  return found->second;
}

void JournalFile::commit() {
  if (std::fflush(file_.get()) == 0) return;
  std::perror("dagwright: the recording cannot be written");
  std::_Exit(4);
}

}  // namespace dagwright
