#include "process_threads.hpp"

#include <sys/syscall.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>
#include <mutex>
#include <string>
#include <utility>

namespace dagwright {
namespace {

struct ServiceThreads {
  std::mutex mutex;
  std::set<pid_t> ids;
};

/// It is never destroyed, since a watchdog may outlive other statics.
ServiceThreads& service_threads() {
  static auto* const threads = new ServiceThreads;
  return *threads;
}

std::set<pid_t> all_threads() {
  std::set<pid_t> ids;
  std::error_code ignored;
  for (std::filesystem::directory_iterator task("/proc/self/task", ignored), end; task != end;
       task.increment(ignored))
    ids.insert(std::stoi(task->path().filename()));
  return ids;
}

/// The file holds the call's number and then its arguments, of which a futex's fourth is the timeout.
bool sleeps_without_timeout(pid_t thread) {
  std::ifstream file("/proc/self/task/" + std::to_string(thread) + "/syscall");
  std::array<std::string, 5> words;
  for (std::string& word : words) file >> word;
  return words[0] == std::to_string(SYS_futex) && words[4] == "0x0";
}

std::uint64_t times_asleep(pid_t thread) {
  std::ifstream file("/proc/self/task/" + std::to_string(thread) + "/status");
  for (std::string word; file >> word && word != "voluntary_ctxt_switches:";) {
  }
  std::uint64_t count = 0;
  file >> count;
  return count;
}

/// Nothing unless they all sleep. Two equal answers mean that none woke in between.
std::optional<std::uint64_t> sleep_of_all_but(const std::set<pid_t>& excepted) {
  const std::set<pid_t> threads = all_threads();
  if (threads.empty()) return std::nullopt;
  const std::scoped_lock lock(service_threads().mutex);
  std::uint64_t sum = 0;
  for (const pid_t id : threads) {
    if (excepted.contains(id) || service_threads().ids.contains(id)) continue;
    if (!sleeps_without_timeout(id)) return std::nullopt;
    sum += id + times_asleep(id);
  }
  return sum;
}

}  // namespace

ServiceThreadScope::ServiceThreadScope() : before_(all_threads()) {}

ServiceThreadScope::~ServiceThreadScope() {
  const std::set<pid_t> now = all_threads();
  const std::scoped_lock lock(service_threads().mutex);
  std::set<pid_t>& known = service_threads().ids;
  std::erase_if(known, [&](pid_t id) { return !now.contains(id); });
  std::ranges::set_difference(now, before_, std::inserter(known, known.end()));
}

std::chrono::nanoseconds ProcessSleep::look(const std::set<pid_t>& excepted) {
  const auto now = std::chrono::steady_clock::now();
  const std::optional<std::uint64_t> earlier = std::exchange(last_, sleep_of_all_but(excepted));
  if (!earlier || earlier != last_) began_at_ = now;
  return now - began_at_;
}

}  // namespace dagwright
