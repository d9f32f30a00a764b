#include "progress.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include "output.hpp"

namespace dagwright::cli {
namespace {

constexpr const char* erase_line = "\r\x1b[K";

}  // namespace

Progress::Progress() : on_terminal_(isatty(STDERR_FILENO) != 0) {}

Progress::~Progress() {
  if (on_terminal_) std::fputs(erase_line, stderr);
}

void Progress::show(const std::string& text) {
  using namespace std::chrono_literals;
  const auto now = std::chrono::steady_clock::now();
  if (now - last_shown_ < (on_terminal_ ? 100ms : 10s)) return;
  last_shown_ = now;
  fmt::print(stderr, "{}{}{}", on_terminal_ ? erase_line : "", text, on_terminal_ ? "" : "\n");
}

void Progress::show(std::uint64_t done, std::uint64_t total, const char* what) {
  constexpr std::uint64_t width = 30;
  if (total == 0) return show(readable_count(done) + " " + what);
  show(fmt::format("[{:{}}] {} of {} {}", std::string(width * done / total, '#'), width, readable_count(done),
                   readable_count(total), what));
}

}  // namespace dagwright::cli
