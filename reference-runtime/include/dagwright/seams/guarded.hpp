#pragma once

#include <array>
#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <utility>

#include "dagwright/seams/interleaver.hpp"
#include "dagwright/seams/platform.hpp"

namespace dagwright {

/// Makes an object known to the interleaver, if there is one, for as long as it lives.
class Attachment {
 public:
  Attachment(Platform& platform, SharedContents contents) : interleaver(platform.interleaver()) {
    if (interleaver != nullptr) id = interleaver->attach(contents);
  }
  Attachment(const Attachment&) = delete;
  Attachment& operator=(const Attachment&) = delete;
  ~Attachment() {
    if (interleaver != nullptr) interleaver->detach(id);
  }

  Interleaver* const interleaver;
  SharedId id{};
};

/// The lock inside `Guarded`. On hardware it spins briefly before it sleeps.
class Mutex {
 public:
  /// Before each of its first tries for a contended lock. Backing off lets a busy holder take the lock many
  /// times in a row, with its data still in that core's cache.
  static constexpr std::array pauses_before_try{2, 8, 32, 128, 512};

  /// The processor's pause in a spin loop.
  static void pause(int times);

  Mutex(Platform& platform, SharedContents contents) : attachment_(platform, contents) {}

  void lock() {
    if (attachment_.interleaver != nullptr) {
      attachment_.interleaver->lock(attachment_.id);
    } else if (!native_.try_lock()) {
      lock_contended();
    }
  }

  void lock_uncontended() {
    attachment_.interleaver != nullptr ? attachment_.interleaver->lock_uncontended(attachment_.id) : lock();
  }

  void glance() const {
    if (attachment_.interleaver != nullptr) attachment_.interleaver->glance(attachment_.id);
  }

  void unlock() {
    if (attachment_.interleaver != nullptr) {
      attachment_.interleaver->unlock(attachment_.id);
    } else {
      native_.unlock();
    }
  }

 private:
  friend class Condition;
  void lock_contended();

  Attachment attachment_;
  std::mutex native_;
};

/// Only predicate waits exist, through `Guarded`. Change the guarded data first, then notify.
class Condition {
 public:
  /// How long a waiter on hardware spins before it sleeps: about what waking a sleeper costs.
  static constexpr Nanoseconds spin_ns = 50'000;
  /// Before that it looks this many times, with a pause between, and does not yield its core.
  static constexpr int eager_tries = 128;

  explicit Condition(Platform& platform) : attachment_(platform, {}) {}

  void notify_one() { notify(false); }
  void notify_all() { notify(true); }

 private:
  template <class T>
  friend class Guarded;

  template <class Predicate>
  void lock_when(Mutex& mutex, const Predicate& ready) {
    if (attachment_.interleaver != nullptr) {
      attachment_.interleaver->lock_when(mutex.attachment_.id, attachment_.id, std::cref(ready));
      return;
    }
    mutex.lock();
    while (!ready()) {
      if (!spin_for_notification(mutex) && !ready()) sleep(mutex);
    }
  }

  void notify(bool all);
  bool spin_for_notification(Mutex& held);
  void sleep(Mutex& held);

  Attachment attachment_;
  std::atomic<std::uint32_t> notifications_{0};
  std::condition_variable native_;
};

/// Access to guarded data, for as long as the lock is held.
template <class T>
class Locked {
 public:
  Locked(Mutex& held, T& value) : mutex_(held), value_(value) {}
  Locked(const Locked&) = delete;
  Locked& operator=(const Locked&) = delete;
  ~Locked() {
    if (held_) mutex_.unlock();
  }

  T* operator->() const { return &value_; }
  T& operator*() const { return value_; }

  void unlock() {
    held_ = false;
    mutex_.unlock();
  }

 private:
  Mutex& mutex_;
  T& value_;
  bool held_ = true;
};

/// Data that is reachable only under its mutex. `StateWriter` must be able to write a `T`.
template <class T>
class Guarded {
 public:
  template <class... Args>
  explicit Guarded(Platform& platform, Args&&... args)
      : value_(std::forward<Args>(args)...), mutex_(platform, SharedContents::of(value_)) {}

  Locked<T> lock() {
    mutex_.lock();
    return {mutex_, value_};
  }

  /// For data that something else already gives to one thread at a time, and that is only ever locked this
  /// way. The search checks the claim, and saves a step.
  Locked<T> lock_uncontended() {
    mutex_.lock_uncontended();
    return {mutex_, value_};
  }

  /// Only for a `Sketcher`.
  const T& while_all_stand_still() const { return value_; }

  /// The only way to wait. `ready` reads the data, and neither changes anything nor calls a seam.
  template <class Predicate>
  Locked<T> lock_when(Condition& condition, const Predicate& ready) {
    condition.lock_when(mutex_, [&] { return ready(std::as_const(value_)); });
    return {mutex_, value_};
  }

 private:
  template <class Value>
  friend class WriteOnce;

  T value_;
  Mutex mutex_;
};

/// Returns what `section` does with the data under its lock. To the search, that result is all that the
/// caller has learnt, so the section must leave nothing else behind in the caller.
template <class T, class Section>
auto recapped(Guarded<T>& guarded, Platform& platform, const Section& section) {
  const Recap recap(platform);
  auto result = section(*guarded.lock());
  recap.keep_only("left a critical section", result);
  return result;
}

}  // namespace dagwright
