#pragma once

#include <atomic>

#include "dagwright/seams/guarded.hpp"

namespace dagwright {

/// A value that its first user makes. Later reads take no lock, and since they commute with everything the
/// search does not branch on them.
template <class T>
class WriteOnce {
 public:
  explicit WriteOnce(Platform& platform) : made_(platform, false) {}

  /// If `make` throws, the next caller tries again.
  template <class Make>
  const T& get(const Make& make) {
    made_.mutex_.glance();
    if (!published_.load(std::memory_order_acquire)) make_once(make);
    return value_;
  }

  /// `T{}` if it was never made. The caller must know that no `get` is making it now.
  const T& peek() const { return value_; }

 private:
  template <class Make>
  [[gnu::noinline]] void make_once(const Make& make) {
    const auto made = made_.lock();
    if (*made) return;
    value_ = make();
    *made = true;
    published_.store(true, std::memory_order_release);
  }

  Guarded<bool> made_;
  std::atomic<bool> published_{false};
  T value_{};
};

}  // namespace dagwright
