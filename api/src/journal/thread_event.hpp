#pragma once

#include <pthread.h>

#include <cstdint>

namespace dagwright {

/// What the library that `dagwright record` preloads has seen a thread do. It is listed before anything that
/// follows from it can happen, and is then neither changed nor freed.
struct ThreadEvent {
  enum class Kind : std::uint8_t { started, joining, joined, exited };

  Kind kind;
  pthread_t thread;
  pthread_t other;  ///< That it started or joins.
  std::int64_t steady_ns;
  const ThreadEvent* earlier;
};

/// The name of that library's `std::atomic<const ThreadEvent*>`. Programs outlive releases, so a new layout
/// needs a new name.
inline constexpr const char* newest_thread_event_symbol = "dagwright_newest_thread_event";

}  // namespace dagwright
