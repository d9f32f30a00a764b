#include "dagwright/seams/guarded.hpp"

#include <chrono>
#include <thread>

namespace dagwright {
namespace {

/// Returns whether `done` came true within the spin time. It yields, so that a spinner does not keep the core
/// from the thread that it waits for.
template <class Predicate>
bool yield_until(const Predicate& done) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::nanoseconds(Condition::spin_ns);
  while (std::chrono::steady_clock::now() < deadline) {
    if (done()) return true;
    std::this_thread::yield();
  }
  return false;
}

}  // namespace

void Mutex::pause(int times) {
  for (int time = 0; time < times; ++time) {
#if defined(__x86_64__)
    __builtin_ia32_pause();
#else
    std::atomic_signal_fence(std::memory_order_seq_cst);
#endif
  }
}

void Mutex::lock_contended() {
  for (const int pauses : pauses_before_try) {
    pause(pauses);
    if (native_.try_lock()) return;
  }
  if (!yield_until([&] { return native_.try_lock(); })) native_.lock();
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
  const auto is_notified = [&] { return notifications_ != seen; };
  for (int tries = 0; tries < eager_tries && !is_notified(); ++tries) Mutex::pause(1);
  const bool notified = is_notified() || yield_until(is_notified);
  held.lock();
  return notified;
}

void Condition::sleep(Mutex& held) {
  std::unique_lock lock(held.native_, std::adopt_lock);
  native_.wait(lock);  // NOLINT(bugprone-spuriously-wake-up-functions): its caller loops on the predicate.
  lock.release();
}

}  // namespace dagwright
