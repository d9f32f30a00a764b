#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <utility>

#include "dagwright/counters.hpp"
#include "dagwright/ids.hpp"
#include "dagwright/seams/interleaver.hpp"
#include "dagwright/seams/shared_counts.hpp"

namespace dagwright {

enum class ThreadRole : std::uint8_t {
  program,
  runtime,
  /// A runtime thread that the search may swap with any other such thread whose first lock is the same.
  /// Nothing may depend on its id, except to join all of them in a row.
  pooled,
};

/// The first seam: threads and time. With `Guarded`, `Condition` and `Atomic` it is all that the runtime
/// knows of concurrency.
class Platform {
 public:
  explicit Platform(Interleaver* interleaver) : interleaver_(interleaver) {}
  Platform(const Platform&) = delete;
  Platform& operator=(const Platform&) = delete;
  virtual ~Platform() = default;

  /// `body` must not throw. Every thread must be joined, once. Throws `std::system_error` if there is no
  /// room.
  virtual ThreadId spawn(std::string name, std::function<void()> body, ThreadRole role) = 0;
  ThreadId spawn(std::string name, std::function<void()> body) {
    return spawn(std::move(name), std::move(body), ThreadRole::program);
  }
  virtual void join(ThreadId thread) = 0;
  virtual ThreadId current_thread() = 0;
  /// The current thread's, for people to read.
  virtual std::string thread_name() { return "thread"; }
  virtual unsigned cores() const = 0;

  /// May affect control flow only through `choose`, because the search has no clock.
  virtual Nanoseconds now() = 0;
  /// Keeps a core busy.
  virtual void work(Nanoseconds time_ns) = 0;
  virtual void sleep(Nanoseconds time_ns) = 0;

  /// Asks until `done` says yes. A fiber asks again only once something has changed, so an endless poll
  /// shows as a deadlock. A call of `done` that says no must leave nothing behind in the caller.
  virtual void poll_until(const std::function<bool()>& done) = 0;

  /// Marks a branch on a clock, where either side is correct. The search takes both.
  bool choose(bool guess) { return interleaver_ != nullptr ? interleaver_->choose(guess) : guess; }

  /// A threshold on a count. The search runs everything with the real values, and again with the tiny ones,
  /// or small programs would never reach what lies past them.
  std::size_t limit(std::size_t real, std::size_t tiny) const {
    return interleaver_ != nullptr && interleaver_->has_tiny_limits() ? tiny : real;
  }

  /// Whether `count` is at least that limit. It spares the search a branch while both values agree.
  bool reaches(std::size_t count, std::size_t real, std::size_t tiny) const {
    return count >= real || (count >= tiny && count >= limit(real, tiny));
  }

  /// Lets the search run other threads here.
  void yield() {
    if (interleaver_ != nullptr) interleaver_->yield();
  }

  /// Declares that this thread's future depends only on `label`, the `live` values and shared objects.
  /// No lock may be held. Leaving one out slows the search; leaving out a live value makes it unsound.
  template <class... Values>
  void checkpoint(std::string_view label, const Values&... live) {
    checkpoint_after({}, label, live...);
  }

  Interleaver* interleaver() const { return interleaver_; }

  /// The totals of every `Meter` as of its last `publish`.
  WorkCounts work_done() const { return work_done_.read(); }

 private:
  friend class Meter;
  friend class Recap;

  template <class... Values>
  void checkpoint_after(const Knowledge& earlier, std::string_view label, const Values&... live) {
    if (interleaver_ == nullptr) return;
    if (StateWriter* const writer = interleaver_->begin_checkpoint()) {
      (*writer)(live...);
      interleaver_->end_checkpoint(earlier, label);
    }
  }

  Interleaver* interleaver_;
  SharedCounts<Work, work_names.size()> work_done_;
};

/// Checkpoints for a function that does not know its callers: it speaks only for what has happened since it
/// was made. Without one, a thread that took a lock is remembered by all that lay under it.
class Recap {
 public:
  explicit Recap(Platform& platform) : platform_(platform) {
    if (platform.interleaver() != nullptr) earlier_ = platform.interleaver()->knowledge();
  }

  /// Of all that the thread has learnt since, only `label` and the `live` values still matter. No lock that
  /// was taken since may be held.
  template <class... Values>
  void keep_only(std::string_view label, const Values&... live) const {
    platform_.checkpoint_after(earlier_, label, live...);
  }

 private:
  Platform& platform_;
  Knowledge earlier_{};
};

/// Counts work, and in the simulator spends virtual time on it. It has one user at a time, so that counting
/// costs an addition: keep it on a thread, or under a lock.
class Meter {
 public:
  explicit Meter(Platform& platform) : platform_(platform), interleaver_(platform.interleaver()) {}
  Meter(const Meter&) = delete;
  Meter& operator=(const Meter&) = delete;
  ~Meter() { publish(); }

  void publish() {
    platform_.work_done_.add(counts_);
    counts_ = {};
  }

  void charge(Work kind, std::uint64_t count = 1) {
    counts_[kind] += count;
    if (interleaver_ != nullptr) interleaver_->charge(kind, count);
  }

 private:
  Platform& platform_;
  Interleaver* interleaver_;
  WorkCounts counts_;
};

}  // namespace dagwright
