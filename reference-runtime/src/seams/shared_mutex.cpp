#include "dagwright/seams/shared_mutex.hpp"

namespace dagwright {

void SharedMutex::lock() {
  ++state_.lock()->waiting_writers;
  const auto state =
      state_.lock_when(changed_, [](const State& now) { return !now.writer && now.readers == 0; });
  --state->waiting_writers;
  state->writer = true;
}

void SharedMutex::unlock() {
  const auto state = state_.lock();
  state->writer = false;
  changed_.notify_all();
}

void SharedMutex::lock_shared() {
  const auto state = state_.lock_when(changed_, [&](const State& now) {
    return !now.writer && (preference_ == Preference::readers || now.waiting_writers == 0);
  });
  ++state->readers;
}

void SharedMutex::unlock_shared() {
  const auto state = state_.lock();
  if (--state->readers == 0) changed_.notify_all();
}

}  // namespace dagwright
