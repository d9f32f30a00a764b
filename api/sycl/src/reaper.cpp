#include "reaper.hpp"

#include <pthread.h>

#include <thread>
#include <utility>

#include "dagwright/seams/observer.hpp"
#include "duty.hpp"

namespace sycl::detail {
namespace {

constexpr std::size_t most_bytes_waiting = std::size_t{256} << 20;
/// What even an empty job counts for, which bounds their number.
constexpr std::size_t bytes_of_a_job = std::size_t{64} << 10;

}  // namespace

void Reaper::add(std::size_t bytes, std::move_only_function<void()> release, Pause pause) {
  std::unique_lock lock(mutex_);
  if (!std::exchange(has_started_, true)) std::thread([this] { serve(); }).detach();
  if (pause != Pause::never && bytes_waiting_ > most_bytes_waiting) {
    // Later jobs may wait for the host, so the pause must not outlast the earlier ones.
    const std::size_t target = bytes_released_ + bytes_waiting_ - most_bytes_waiting / 2;
    const auto has_room = [&] { return bytes_released_ >= target; };
    if (pause == Pause::briefly) {
      released_.wait_for(lock, std::chrono::milliseconds(2), has_room);
    } else {
      released_.wait(lock, has_room);
    }
  }
  bytes_waiting_ += jobs_.emplace_back(Job{bytes + bytes_of_a_job, std::move(release)}).bytes;
  added_.notify_one();
}

void Reaper::drain() {
  std::unique_lock lock(mutex_);
  released_.wait(lock, [&] { return bytes_waiting_ == 0; });
}

void Reaper::serve() {
  pthread_setname_np(pthread_self(), "sycl reaper");
  world_.observer->tidies_up(world_.platform.current_thread());
  for (;;) {
    std::unique_lock lock(mutex_);
    added_.wait(lock, [&] { return !jobs_.empty(); });
    Job job = std::move(jobs_.front());
    jobs_.pop_front();
    lock.unlock();
    // What the job owns may add another job as it is destroyed.
    current_duty = Duty::destroying_captures;
    try {
      job.release();
    } catch (const dagwright::DeviceError&) {
      // The program's next wait throws it.
    }
    job.release = nullptr;
    lock.lock();
    bytes_waiting_ -= job.bytes;
    bytes_released_ += job.bytes;
    released_.notify_all();
  }
}

}  // namespace sycl::detail
