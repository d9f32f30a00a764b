#pragma once

#include <map>
#include <mutex>
#include <thread>

#include "dagwright/seams/platform.hpp"

namespace dagwright::hw {

/// Those to which a batch system or `taskset` has confined the calling thread.
unsigned allowed_cores();

/// The platform seam on the operating system's threads and clock.
class ThreadPlatform final : public Platform {
 public:
  ThreadPlatform();

  using Platform::spawn;
  ThreadId spawn(std::string name, std::function<void()> body, ThreadRole role) override;
  void join(ThreadId thread) override;
  ThreadId current_thread() override;
  std::string thread_name() override;
  unsigned cores() const override { return cores_; }
  Nanoseconds now() override;
  void work(Nanoseconds time_ns) override;
  void sleep(Nanoseconds time_ns) override;
  void poll_until(const std::function<bool()>& done) override;

 private:
  unsigned cores_;
  std::mutex mutex_;
  std::map<ThreadId, std::thread> threads_;
};

}  // namespace dagwright::hw
