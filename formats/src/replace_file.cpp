#include "replace_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <random>
#include <string>

namespace dagwright::formats {
namespace {

namespace fs = std::filesystem;

std::error_code failure_of(int status) {
  return status < 0 ? std::error_code(errno, std::generic_category()) : std::error_code();
}

/// Signals wait until a draft is renamed or removed. The one for a file above the size limit is dropped, so
/// that the write fails as on a full disk.
class HeldSignals {
 public:
  HeldSignals() {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &earlier_);
  }
  HeldSignals(const HeldSignals&) = delete;
  HeldSignals& operator=(const HeldSignals&) = delete;
  ~HeldSignals() {
    sigset_t too_large;
    sigemptyset(&too_large);
    sigaddset(&too_large, SIGXFSZ);
    const timespec at_once{};
    sigtimedwait(&too_large, nullptr, &at_once);
    pthread_sigmask(SIG_SETMASK, &earlier_, nullptr);
  }

 private:
  sigset_t earlier_{};
};

/// Short whatever the file's name, and with its extension, by which the cache knows what it may trim.
fs::path draft_beside(const fs::path& path) {
  std::random_device random;
  return path.parent_path() /
         fmt::format(".draft-{:08x}{:08x}{:.32}", random(), random(), path.extension().string());
}

int create(const fs::path& path, int flags, const Replacement& replacement) {
  return open(path.c_str(), flags | O_WRONLY | O_CLOEXEC, replacement.permissions.value_or(DEFFILEMODE));
}

std::error_code fill(int draft, const Replacement& replacement) {
  if (replacement.permissions) fchmod(draft, *replacement.permissions);
  const std::error_code failure = write_all(draft, replacement.text);
  return failure || !replacement.durable ? failure : failure_of(fsync(draft));
}

std::error_code rename_or_remove(const fs::path& draft, const fs::path& path, std::error_code failure) {
  if (!failure) failure = failure_of(std::rename(draft.c_str(), path.c_str()));
  if (failure) unlink(draft.c_str());
  return failure;
}

/// A link cannot replace a file, so only then does the draft get a name of its own, for a moment.
std::error_code give_name(int draft, const fs::path& path) {
  const auto link_as = [unnamed = fmt::format("/proc/self/fd/{}", draft)](const fs::path& name) {
    return failure_of(linkat(AT_FDCWD, unnamed.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW));
  };
  if (const std::error_code failure = link_as(path); failure != std::errc::file_exists) return failure;
  const fs::path named = draft_beside(path);
  return rename_or_remove(named, path, link_as(named));
}

}  // namespace

std::error_code write_all(int descriptor, std::string_view text) {
  while (!text.empty()) {
    const ssize_t count = write(descriptor, text.data(), text.size());
    if (count < 0 && errno != EINTR) return failure_of(-1);
    if (count > 0) text.remove_prefix(static_cast<std::size_t>(count));
  }
  return {};
}

std::error_code replace_through_named_draft(const fs::path& path, const Replacement& replacement) {
  const HeldSignals held;
  const fs::path named = draft_beside(path);
  const int draft = create(named, O_CREAT | O_EXCL, replacement);
  if (draft < 0) return failure_of(draft);
  const std::error_code unfilled = fill(draft, replacement);
  const std::error_code unclosed = failure_of(close(draft));
  return rename_or_remove(named, path, unfilled ? unfilled : unclosed);
}

std::error_code replace_file(const fs::path& path, const Replacement& replacement) {
  const HeldSignals held;
  const int draft =
      access("/proc/self/fd", F_OK) == 0 ? create(path.parent_path() / ".", O_TMPFILE, replacement) : -1;
  if (draft < 0) return replace_through_named_draft(path, replacement);
  std::error_code failure = fill(draft, replacement);
  if (!failure) failure = give_name(draft, path);
  close(draft);
  return failure;
}

}  // namespace dagwright::formats
