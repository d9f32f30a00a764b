// The pool's own lock orders its handlers, and ThreadSanitizer cannot follow a fence.
#define BOOST_ASIO_DISABLE_FENCED_BLOCK

#include "host_pool.hpp"

#include <algorithm>
#include <boost/asio/post.hpp>
#include <boost/asio/thread_pool.hpp>
#include <chrono>

#include "dagwright/seams/host_memory.hpp"
#include "session.hpp"
#include "sycl/kernel/group.hpp"

namespace sycl::detail {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::microseconds worth_sharing(30);

std::size_t core_count() { return Session::get().traits().compute_units; }

void run_units(const HostLaunch& launch, std::size_t first, std::size_t last) {
  if (launch.local_bytes != 0) {
    thread_local const std::unique_ptr<void, decltype(&dagwright::free_host_memory)> own(
        dagwright::allocate_host_memory(Session::get().local_memory_bytes()), dagwright::free_host_memory);
    host_local_memory = static_cast<unsigned char*>(own.get());
  }
  launch.run(launch.body, first, last);
}

/// A helper that comes late finds nothing left, and never touches the body.
class SharedLaunch {
 public:
  SharedLaunch(const HostLaunch& launch, std::size_t first)
      : launch_(launch), next_(first), unfinished_(launch.units - first) {}

  void take_part() {
    const std::size_t shares = 4 * core_count();
    for (std::size_t first = next_; first < launch_.units;) {
      const std::size_t count = std::max<std::size_t>(1, (launch_.units - first) / shares);
      if (!next_.compare_exchange_weak(first, first + count)) continue;
      run_units(launch_, first, first + count);
      if ((unfinished_ -= count) == 0) {
        has_ended_ = 1;
        has_ended_.notify_one();
      }
      first = next_;
    }
  }
  void await() const {
    // ThreadSanitizer does not see the load inside the library's wait.
    while (has_ended_ == 0) has_ended_.wait(0);
  }

 private:
  const HostLaunch launch_;
  std::atomic<std::size_t> next_;
  std::atomic<std::size_t> unfinished_;
  std::atomic<int> has_ended_ = 0;
};

void share(const HostLaunch& launch, std::size_t first) {
  static auto* const helpers = new boost::asio::thread_pool(core_count() - 1);
  const auto shared = std::make_shared<SharedLaunch>(launch, first);
  for (std::size_t helper = 1; helper < std::min(core_count(), launch.units - first); ++helper)
    boost::asio::post(*helpers, [shared] { shared->take_part(); });
  shared->take_part();
  shared->await();
}

}  // namespace

void run_on_host(const HostLaunch& launch, std::atomic<bool>& was_long) {
  if (launch.units == 1 || core_count() == 1) return run_units(launch, 0, launch.units);
  const Clock::time_point start = Clock::now();
  const auto is_long = [&] { return Clock::now() - start > worth_sharing; };
  if (was_long.load(std::memory_order_relaxed)) {
    share(launch, 0);
    return was_long.store(is_long(), std::memory_order_relaxed);
  }
  // The same kernel may be long this time, so it looks at the clock after each of ever larger parts.
  for (std::size_t done = 0, count = 16; done < launch.units; done += count, count *= 4) {
    if (done != 0 && is_long()) {
      was_long.store(true, std::memory_order_relaxed);
      return share(launch, done);
    }
    count = std::min(count, launch.units - done);
    run_units(launch, done, done + count);
  }
  if (is_long()) was_long.store(true, std::memory_order_relaxed);
}

}  // namespace sycl::detail
