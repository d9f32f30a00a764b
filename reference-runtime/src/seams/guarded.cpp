#include "dagwright/seams/guarded.hpp"

#include <chrono>
#include <thread>

namespace dagwright {
namespace {

void relax(int times) {
  for (int time = 0; time < times; ++time) {
#if defined(__x86_64__)
    __builtin_ia32_pause();
#else
    std::atomic_signal_fence(std::memory_order_seq_cst);
#endif
  }
}

/// Returns whether `done` came true within the spin time. Past the first moments it yields, so that a
/// spinner does not keep the core from the thread that it waits for.
template <class Predicate>
bool spin_until(const Predicate& done, int eager_tries, int growth) {
  for (int tries = 0, pauses = 2; tries < eager_tries; ++tries, pauses *= growth) {
    relax(pauses);
    if (done()) return true;
  }
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::nanoseconds(Condition::spin_ns);
  while (std::chrono::steady_clock::now() < deadline) {
    if (done()) return true;
    std::this_thread::yield();
  }
  return false;
}

}  // namespace

void Mutex::lock_contended() {
  // Backing off lets a busy holder take the lock many times in a row, with its data still in that core's
  // cache.
  constexpr int tries = 5;
  constexpr int growth = 4;
  if (!spin_until([&] { return native_.try_lock(); }, tries, growth)) native_.lock();
}

void Condition::notify(bool all) {
  if (attachment_.interleaver != nullptr) {
    attachment_.interleaver->notify(attachment_.id, all);
    return;
  }
  ++notifications_;
  if (all) {
    native_.notify_all();
  } else {
    native_.notify_one();
  }
}

bool Condition::spin_for_notification(Mutex& held) {
  const std::uint32_t seen = notifications_;
  held.unlock();
  constexpr int tries = 64;
  const bool notified = spin_until([&] { return notifications_ != seen; }, tries, 1);
  held.lock();
  return notified;
}

void Condition::sleep(Mutex& held) {
  std::unique_lock lock(held.native_, std::adopt_lock);
  native_.wait(lock);  // NOLINT(bugprone-spuriously-wake-up-functions): its caller loops on the predicate.
  lock.release();
}

}  // namespace dagwright
