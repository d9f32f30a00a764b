#include "dagwright/hw/thread_platform.hpp"

#include <pthread.h>
#include <sched.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <utility>

namespace dagwright::hw {
namespace {

constexpr std::size_t longest_linux_name = 15;

}  // namespace

unsigned allowed_cores() {
  cpu_set_t allowed;
  // It fails on a machine with more cores than the set holds.
  return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : CPU_SETSIZE;
}

ThreadPlatform::ThreadPlatform() : Platform(nullptr), cores_(allowed_cores()) {}

ThreadId ThreadPlatform::spawn(std::string name, std::function<void()> body, ThreadRole /*role*/) {
  std::thread thread([name = std::move(name), body = std::move(body)] {
    pthread_setname_np(pthread_self(), name.substr(0, longest_linux_name).c_str());
    body();
  });
  const ThreadId id{thread.native_handle()};
  const std::scoped_lock lock(mutex_);
  threads_.emplace(id, std::move(thread));
  return id;
}

void ThreadPlatform::join(ThreadId thread) {
  std::unique_lock lock(mutex_);
  const auto joined = threads_.extract(thread);
  lock.unlock();
  joined.mapped().join();
}

ThreadId ThreadPlatform::current_thread() { return ThreadId{pthread_self()}; }

std::string ThreadPlatform::thread_name() {
  std::array<char, longest_linux_name + 1> name{};
  pthread_getname_np(pthread_self(), name.data(), name.size());
  return name.data();
}

Nanoseconds ThreadPlatform::now() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

void ThreadPlatform::work(Nanoseconds time_ns) {
  if (time_ns <= 0) return;
  for (const Nanoseconds end_ns = now() + time_ns; now() < end_ns;) {
  }
}

void ThreadPlatform::sleep(Nanoseconds time_ns) {
  std::this_thread::sleep_for(std::chrono::nanoseconds(time_ns));
}

void ThreadPlatform::poll_until(const std::function<bool()>& done) {
  while (!done()) std::this_thread::yield();
}

}  // namespace dagwright::hw
