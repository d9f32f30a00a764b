#include "queue_pool.hpp"

#include "session.hpp"

namespace sycl::detail {

dagwright::Queue QueuePool::take(const dagwright::QueueOptions& options) {
  const std::scoped_lock lock(mutex_);
  if (const auto reused = drained_.extract({options.in_order, options.priority})) return reused.mapped();
  return all_.emplace_back(Session::get().runtime().make_queue(options));
}

void QueuePool::give_back(dagwright::Queue queue, const dagwright::QueueOptions& options) {
  // Draining a queue is a wait that the program did not make, and a recording shows a reused queue as one.
  // Most programs stay below this, and see neither.
  constexpr std::size_t most_retired = 64;
  constexpr std::size_t bytes_of_a_queue = std::size_t{4} << 20;
  std::unique_lock lock(mutex_);
  retired_.push_back({queue, {options.in_order, options.priority}});
  if (retired_.size() <= most_retired) return;
  const auto oldest = retired_.front();
  retired_.pop_front();
  lock.unlock();
  Session::get().release_later(
      bytes_of_a_queue,
      [this, oldest] {
        oldest.first.wait({});
        const std::scoped_lock guard(mutex_);
        drained_.emplace(oldest.second, oldest.first);
      },
      Reaper::Pause::briefly);
}

std::vector<dagwright::Queue> QueuePool::all() {
  const std::scoped_lock lock(mutex_);
  return all_;
}

}  // namespace sycl::detail
