#pragma once

#include <mutex>
#include <vector>

#include "dagwright/buffer.hpp"
#include "event_details.hpp"

namespace sycl::detail {

/// Lives across the submission of a command, and carries out `use_mutex` for its buffers. A host task before
/// the command locks the mutex and takes the host data as the newest, and one after it brings the data back
/// and unlocks. So the submission does not block, even if the program holds the mutex.
class MutexScope {
 public:
  explicit MutexScope(dagwright::Origin where) : where_(where) {}
  MutexScope(const MutexScope&) = delete;
  MutexScope& operator=(const MutexScope&) = delete;
  ~MutexScope() {
    if (!guarded_.empty()) close();
  }

  /// The buffer must outlive this. The mutex stays free until the command's `dependencies` are complete.
  void guard(const dagwright::Buffer& buffer, std::mutex& mutex, const Dependencies& dependencies);

 private:
  struct Guarded {
    const dagwright::Buffer* buffer;
    std::mutex* mutex;
  };

  void close() noexcept;

  dagwright::Origin where_;
  std::vector<Guarded> guarded_;
};

}  // namespace sycl::detail
