#include "dagwright/seams/shared_mutex.hpp"

namespace dagwright {

void SharedMutex::lock() {
  const bool bars_readers = preference_ == Preference::writers;
  if (bars_readers) ++state_.lock()->waiting_writers;
  const auto state =
      state_.lock_when(changed_, [](const State& now) { return !now.writer && now.readers == 0; });
  if (bars_readers) --state->waiting_writers;
  state->writer = true;
}

void SharedMutex::unlock() {
  const auto state = state_.lock();
  state->writer = false;
  changed_.notify_all();
}

void SharedMutex::lock_shared() {
  const auto state =
      state_.lock_when(changed_, [](const State& now) { return !now.writer && now.waiting_writers == 0; });
  ++state->readers;
}

void SharedMutex::unlock_shared() {
  const auto state = state_.lock();
  if (--state->readers == 0) changed_.notify_all();
}

std::string SharedMutex::describe() const {
  const State& state = state_.while_all_stand_still();
  if (state.writer) return "held exclusively";
  if (state.readers == 0) return "free";
  return "shared by " + std::to_string(state.readers) +
         (state.waiting_writers != 0 ? ", and closed to readers by a waiting writer" : "");
}

}  // namespace dagwright
