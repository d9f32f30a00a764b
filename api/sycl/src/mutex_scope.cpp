#include "mutex_scope.hpp"

#include <latch>
#include <map>
#include <thread>

#include "failure.hpp"
#include "session.hpp"

namespace sycl::detail {
namespace {

using dagwright::CommandGroup;

/// Holds a mutex for as long as it lives. A mutex belongs to the thread that locked it, and host tasks may
/// run on any, so this has its own.
class Holder {
 public:
  explicit Holder(std::mutex& mutex)
      : thread_([this, &mutex] {
          const std::scoped_lock lock(mutex);
          locked_.count_down();
          dropped_.wait();
        }) {}
  Holder(const Holder&) = delete;
  Holder& operator=(const Holder&) = delete;
  ~Holder() { dropped_.count_down(); }

  void wait_until_locked() const { locked_.wait(); }

  std::size_t users = 0;

 private:
  std::latch locked_{1};
  std::latch dropped_{1};
  std::jthread thread_;
};

/// Commands share a holder, since buffers may share a mutex.
class Holders {
 public:
  /// It is never destroyed, since commands run until the process ends.
  static Holders& get() {
    static auto* const holders = new Holders;
    return *holders;
  }

  void enter(std::mutex& wanted) {
    std::unique_lock lock(mutex_);
    Holder& holder = holders_.try_emplace(&wanted, wanted).first->second;
    ++holder.users;
    lock.unlock();
    holder.wait_until_locked();
  }

  void leave(std::mutex& held) {
    const std::scoped_lock lock(mutex_);
    if (--holders_.at(&held).users == 0) holders_.erase(&held);
  }

 private:
  std::mutex mutex_;
  std::map<std::mutex*, Holder> holders_;
};

void submit(CommandGroup task, const dagwright::Buffer& buffer, dagwright::Origin where) {
  static const dagwright::Queue queue = Session::get().queues().take({});
  queue.submit(task.uses(read_write(buffer)).identify({.label = "use_mutex"}), where);
  // Nobody waits for these, and some policies start nothing until someone does.
  queue.flush();
}

}  // namespace

void MutexScope::guard(const dagwright::Buffer& buffer, std::mutex& mutex, const Dependencies& dependencies) {
  CommandGroup lock =
      CommandGroup::host_task([&mutex](const auto& /*none*/) { Holders::get().enter(mutex); });
  for (const Dependency& earlier : dependencies) lock.after(to_runtime(earlier.token));
  submit(std::move(lock), buffer, where_);
  guarded_.push_back({&buffer, &mutex});
}

void MutexScope::close() noexcept {
  try {
    for (const auto [buffer, mutex] : guarded_)
      submit(CommandGroup::host_task([mutex](const auto& /*none*/) { Holders::get().leave(*mutex); }),
             *buffer, where_);
  } catch (const dagwright::Error& error) {
    end_unless_told(error);
  }
}

}  // namespace sycl::detail
