#pragma once

#include <deque>
#include <map>
#include <mutex>
#include <vector>

#include "dagwright/runtime.hpp"

namespace sycl::detail {

/// The runtime's queues last as long as it does, and an in-order one has a stream of its own. So a program
/// that keeps making queues is given those that it has finished with. Any thread may call it.
class QueuePool {
 public:
  dagwright::Queue take(const dagwright::QueueOptions& options);
  /// Its commands need not be complete.
  void give_back(dagwright::Queue queue, const dagwright::QueueOptions& options);

  std::vector<dagwright::Queue> all();

 private:
  using Kind = std::pair<bool, dagwright::Priority>;

  std::mutex mutex_;
  std::vector<dagwright::Queue> all_;
  std::deque<std::pair<dagwright::Queue, Kind>> retired_;
  std::multimap<Kind, dagwright::Queue> drained_;
};

}  // namespace sycl::detail
