#pragma once

#include <chrono>
#include <condition_variable>
#include <list>
#include <mutex>
#include <thread>

#include "dagwright/dagwright.hpp"
#include "process_threads.hpp"
#include "watch.hpp"

namespace dagwright {

/// A thread that looks at a machine's runtimes now and then, and tells of those that hang.
class Watchdog {
 public:
  Watchdog(Nanoseconds stall_ns, HangHandler on_hang);
  Watchdog(const Watchdog&) = delete;
  Watchdog& operator=(const Watchdog&) = delete;
  ~Watchdog();

  /// For one runtime.
  Observer& new_watch();

 private:
  using Clock = std::chrono::steady_clock;

  enum class Cycle : std::uint8_t { none, unless_handed_over, definite, told };

  struct Watched {
    Watch watch;
    Watch::Glimpse last;
    Clock::time_point active_at = Clock::now();
    bool stall_told = false;
    std::vector<Watch::Waiter> examined;  ///< The waits in which `cycle` was sought.
    Cycle cycle = Cycle::none;
    ProcessSleep sleep;
  };

  void patrol();
  void look_at(Watched& watched);
  /// `stuck` have lasted since the last look.
  static bool is_deadlocked(Watched& watched, const std::vector<Watch::Waiter>& stuck);

  std::chrono::nanoseconds stall_;
  HangHandler on_hang_;
  std::mutex mutex_;
  std::condition_variable stop_wanted_;
  bool stopping_ = false;
  std::list<Watched> watched_;
  std::thread thread_;
};

}  // namespace dagwright
