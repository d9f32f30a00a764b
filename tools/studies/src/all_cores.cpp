// The pool's own lock orders its handlers, and ThreadSanitizer cannot follow a fence.
#define BOOST_ASIO_DISABLE_FENCED_BLOCK

#include "all_cores.hpp"

#include <atomic>
#include <boost/asio/post.hpp>
#include <boost/asio/thread_pool.hpp>
#include <exception>

#include "dagwright/hw/thread_platform.hpp"

namespace dagwright::studies {

void on_all_cores(const std::function<void(const std::function<bool()>& failed)>& work) {
  const unsigned cores = hw::allowed_cores();

  std::atomic<bool> failed{false};
  std::exception_ptr failure;
  boost::asio::thread_pool pool(cores);
  for (unsigned core = 0; core < cores; ++core) {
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
