// The pool's own lock orders its handlers, and ThreadSanitizer cannot follow a fence.
#define BOOST_ASIO_DISABLE_FENCED_BLOCK

#include "all_cores.hpp"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <boost/asio/post.hpp>
#include <boost/asio/thread_pool.hpp>
#include <exception>

namespace dagwright::studies {

void on_all_cores(const std::function<void(const std::function<bool()>& failed)>& work) {
  // A batch system confines a job to its cores this way.
  cpu_set_t allowed{};
  sched_getaffinity(0, sizeof allowed, &allowed);
  const int cores = std::max(1, CPU_COUNT(&allowed));

  std::atomic<bool> failed{false};
  std::exception_ptr failure;
  boost::asio::thread_pool pool(cores);
  for (int core = 0; core < cores; ++core) {
    post(pool, [&] {
      try {
        work([&] { return failed.load(); });
      } catch (...) {
        if (!failed.exchange(true)) failure = std::current_exception();
      }
    });
  }
  pool.join();
  if (failure) std::rethrow_exception(failure);
}

}  // namespace dagwright::studies
