#include "async_errors.hpp"

#include <cstdio>
#include <utility>

#include "dagwright/error.hpp"

namespace sycl::detail {
namespace {

void print(const std::exception_ptr& error) {
  std::fprintf(stderr, "dagwright: unhandled asynchronous error: %s\n",
               dagwright::AsyncError{{}, error}.message().c_str());
}

}  // namespace

void end_unhandled(const exception_list& errors) {
  std::fflush(stdout);
  for (const std::exception_ptr& error : errors) print(error);
  std::terminate();
}

AsyncErrors::~AsyncErrors() {
  for (const std::exception_ptr& error : errors_) print(error);
}

void AsyncErrors::add(std::exception_ptr error) {
  const std::scoped_lock lock(mutex_);
  if (heir_) return heir_->add(std::move(error));
  errors_.push_back(std::move(error));
}

void AsyncErrors::deliver() {
  std::unique_lock lock(mutex_);
  const std::shared_ptr<AsyncErrors> heir = heir_;
  exception_list taken({}, std::exchange(errors_, {}));
  lock.unlock();
  if (taken.size() == 0) return heir ? heir->deliver() : void();
  if (!handler_) end_unhandled(taken);
  handler_(std::move(taken));
}

void AsyncErrors::close(const std::shared_ptr<AsyncErrors>& heir) noexcept {
  std::unique_lock lock(mutex_);
  heir_ = heir;
  lock.unlock();
  try {
    deliver();
  } catch (...) {
    print(std::current_exception());
  }
}

}  // namespace sycl::detail
