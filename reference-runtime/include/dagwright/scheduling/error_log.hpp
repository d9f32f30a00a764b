#pragma once

#include <deque>
#include <exception>
#include <optional>
#include <string>
#include <vector>

#include "dagwright/error.hpp"
#include "dagwright/seams/atomic.hpp"
#include "dagwright/seams/guarded.hpp"

namespace dagwright {

/// Errors that happen after the call that caused them has returned.
class ErrorLog {
 public:
  explicit ErrorLog(Platform& platform) : failed_(platform), state_(platform) {}

  void host_task_threw(AsyncError error);
  std::vector<AsyncError> take_all();
  /// Null if the queue has none.
  std::exception_ptr take_oldest(QueueId queue);

  /// Runs driver calls, and returns whether they succeeded. The first failure is kept for good, since
  /// results cannot be trusted after it.
  template <class Calls>
  bool attempt(const Calls& calls) {
    try {
      calls();
      return true;
    } catch (const std::exception& error) {
      device_failed(error.what());
      return false;
    }
  }

  void throw_if_device_failed();

  /// Prints what the program never took, so that no error is lost in silence.
  void print_undelivered();

 private:
  struct State {
    std::deque<AsyncError> thrown;
    std::string failure;
    bool failure_delivered = false;

    auto fields() const { return std::tie(thrown, failure, failure_delivered); }
  };

  void device_failed(const char* message);

  Atomic<bool> failed_;
  Guarded<State> state_;
};

}  // namespace dagwright
