#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>

#include "dagwright/runtime.hpp"

namespace sycl::detail {

/// A thread that waits for commands and frees what they used, so that a destructor need not block. It runs
/// until the process ends, so this must never be destroyed.
class Reaper {
 public:
  explicit Reaper(const dagwright::World& world) : world_(world) {}

  /// How long `add` blocks while much is waiting to be freed.
  enum class Pause : std::uint8_t { never, briefly, until_there_is_room };

  void add(std::size_t bytes, std::move_only_function<void()> release, Pause pause);
  void drain();

 private:
  struct Job {
    std::size_t bytes;
    std::move_only_function<void()> release;
  };

  [[noreturn]] void serve();

  const dagwright::World& world_;
  std::mutex mutex_;
  std::condition_variable added_;
  std::condition_variable released_;
  std::deque<Job> jobs_;
  std::size_t bytes_waiting_ = 0;
  std::size_t bytes_released_ = 0;
  bool has_started_ = false;
};

}  // namespace sycl::detail
