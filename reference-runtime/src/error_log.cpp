#include "dagwright/scheduling/error_log.hpp"

#include <algorithm>
#include <cstdio>
#include <utility>

namespace dagwright {

std::string AsyncError::message() const {
  try {
    std::rethrow_exception(exception);
  } catch (const std::exception& error) {
    return error.what();
  } catch (...) {
    return "an exception of unknown type";
  }
}

void ErrorLog::host_task_threw(AsyncError error) { state_.lock()->thrown.push_back(std::move(error)); }

std::vector<AsyncError> ErrorLog::take_all() {
  const std::deque<AsyncError> thrown = std::exchange(state_.lock()->thrown, {});
  return {thrown.begin(), thrown.end()};
}

std::exception_ptr ErrorLog::take_oldest(QueueId queue) {
  const auto state = state_.lock();
  const auto oldest = std::find_if(state->thrown.begin(), state->thrown.end(),
                                   [&](const AsyncError& error) { return error.queue == queue; });
  if (oldest == state->thrown.end()) return nullptr;
  std::exception_ptr exception = oldest->exception;
  state->thrown.erase(oldest);
  return exception;
}

void ErrorLog::device_failed(const char* message) {
  if (const auto state = state_.lock(); state->failure.empty()) state->failure = message;
  failed_.store(true);
}

void ErrorLog::throw_if_device_failed() {
  if (!failed_.glance()) return;
  const auto state = state_.lock();
  state->failure_delivered = true;
  throw DeviceError(state->failure);
}

void ErrorLog::print_undelivered() {
  const auto state = state_.lock();
  if (!state->failure.empty() && !state->failure_delivered) {
    std::fprintf(stderr, "dagwright: the device failed: %s\n", state->failure.c_str());
  }
  if (!state->thrown.empty()) {
    std::fprintf(stderr, "dagwright: %zu host task(s) threw and nobody took the errors; the first: %s\n",
                 state->thrown.size(), state->thrown.front().message().c_str());
  }
}

}  // namespace dagwright
