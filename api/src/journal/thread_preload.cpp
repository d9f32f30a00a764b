// `dagwright record` preloads this, to see threads start and be joined. It enters launchers too, and runs
// inside drivers and beneath sanitizers, so it needs only the C library, takes no lock and calls nothing
// back.

#include <dlfcn.h>
#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstdlib>
#include <ctime>
#include <new>

#include "thread_event.hpp"

extern "C" {
std::atomic<const dagwright::ThreadEvent*> dagwright_newest_thread_event{nullptr};
}

namespace {

using dagwright::ThreadEvent;
using Kind = ThreadEvent::Kind;

template <class T>
T* make(const T& value) {
  void* const room = std::malloc(sizeof value);
  if (room == nullptr) std::abort();
  return new (room) T(value);
}

void note(Kind kind, pthread_t other = {}, ThreadEvent* event = make(ThreadEvent{})) {
  auto& newest = dagwright_newest_thread_event;
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC, &now);
  *event = {kind, pthread_self(), other, now.tv_sec * 1'000'000'000 + now.tv_nsec, newest.load()};
  while (!newest.compare_exchange_weak(event->earlier, event)) {
  }
}

/// It stays with its event, since a thread may end without returning.
struct Launch {
  ThreadEvent started;
  void* (*routine)(void*);
  void* argument;
  std::uint32_t is_listed = 0;
};

void* run_once_listed(void* given) {
  Launch& launch = *static_cast<Launch*>(given);
  while (std::atomic_ref(launch.is_listed).load() == 0)
    syscall(SYS_futex, &launch.is_listed, FUTEX_WAIT_PRIVATE, 0, nullptr);
  void* const result = launch.routine(launch.argument);
  note(Kind::exited);
  return result;
}

template <class Function>
Function* next_after(Function& /*ours*/, const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

}  // namespace

extern "C" {

int pthread_create(pthread_t* thread, const pthread_attr_t* attributes, void* (*routine)(void*),
                   void* argument) noexcept {
  Launch* const launch = make(Launch{{}, routine, argument});
  const int error = next_after(pthread_create, "pthread_create")(thread, attributes, run_once_listed, launch);
  if (error != 0) {
    std::free(launch);
    return error;
  }
  note(Kind::started, *thread, &launch->started);
  std::atomic_ref(launch->is_listed).store(1);
  syscall(SYS_futex, &launch->is_listed, FUTEX_WAKE_PRIVATE, 1);
  return 0;
}

int pthread_join(pthread_t thread, void** result) {
  if (pthread_equal(thread, pthread_self()) != 0) return EDEADLK;
  note(Kind::joining, thread);
  const int error = next_after(pthread_join, "pthread_join")(thread, result);
  note(Kind::joined, thread);
  return error;
}
}
