#pragma once

#include <mutex>
#include <vector>

#include "sycl/scheduling/exception.hpp"

namespace sycl::detail {

/// The default handler, as the specification has it: it prints the errors and calls `std::terminate`.
[[noreturn]] void end_unhandled(const exception_list& errors);

/// What one queue's host tasks have thrown, or those of a context's queues that have gone. Any thread may
/// call it.
class AsyncErrors {
 public:
  /// An empty handler stands for the default one.
  explicit AsyncErrors(async_handler handler) : handler_(std::move(handler)) {}
  AsyncErrors(const AsyncErrors&) = delete;
  AsyncErrors& operator=(const AsyncErrors&) = delete;
  /// Prints what came after the last delivery. What the handler refers to may be gone by now.
  ~AsyncErrors();

  void add(std::exception_ptr error);
  /// Calls the handler if there are any.
  void deliver();
  /// For the owner's destructor: delivers, prints what the handler throws, and leaves later errors to `heir`,
  /// if there is one.
  void close(const std::shared_ptr<AsyncErrors>& heir) noexcept;

 private:
  async_handler handler_;
  std::mutex mutex_;
  std::vector<std::exception_ptr> errors_;
  std::shared_ptr<AsyncErrors> heir_;
};

}  // namespace sycl::detail
