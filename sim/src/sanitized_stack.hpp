#pragma once

#include <cstddef>

#if defined(__SANITIZE_ADDRESS__)
#define DAGWRIGHT_ADDRESS_SANITIZER
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define DAGWRIGHT_ADDRESS_SANITIZER
#endif
#endif

#ifdef DAGWRIGHT_ADDRESS_SANITIZER
#include <sanitizer/asan_interface.h>
#include <sanitizer/lsan_interface.h>

#include <algorithm>
#endif

namespace dagwright::sim {

#ifdef DAGWRIGHT_ADDRESS_SANITIZER

/// Tells AddressSanitizer about a fiber's stack. Boost does so only for its much slower `ucontext` fibers.
class SanitizedStack {
 public:
  SanitizedStack(void* top, std::size_t bytes)
      : bottom_(static_cast<void**>(top) - bytes / sizeof(void*)), bytes_(bytes), lowest_live_(end()) {}

  // On the resumer's stack, around the switch.
  void entering() { __sanitizer_start_switch_fiber(&resumer_frames_, bottom_, bytes_); }
  void left() { __sanitizer_finish_switch_fiber(resumer_frames_, nullptr, nullptr); }

  // On the fiber's stack.
  void entered() { __sanitizer_finish_switch_fiber(frames_, &resumer_bottom_, &resumer_bytes_); }
  void ending() { __sanitizer_start_switch_fiber(nullptr, resumer_bottom_, resumer_bytes_); }
  void leaving() {
    constexpr std::ptrdiff_t words_for_the_switch = 128;  // It saves registers below this frame.
    lowest_live_ = std::max(bottom_, static_cast<void**>(__builtin_frame_address(0)) - words_for_the_switch);
    __sanitizer_start_switch_fiber(&frames_, resumer_bottom_, resumer_bytes_);
  }

  /// For a stack that is dropped on purpose: what it points to is no leak. Any other leak still shows.
  [[gnu::no_sanitize_address]] void excuse_leaks() const {
    for (void** word = lowest_live_; word != end(); ++word) {
      if (*word != nullptr) __lsan_ignore_object(*word);
    }
  }

  /// Removes the guards of frames that never returned, before the stack is used again.
  void clear() const { __asan_unpoison_memory_region(bottom_, bytes_); }

 private:
  void** end() const { return bottom_ + bytes_ / sizeof(void*); }

  void** bottom_;
  std::size_t bytes_;
  void** lowest_live_;
  void* frames_ = nullptr;
  const void* resumer_bottom_ = nullptr;
  std::size_t resumer_bytes_ = 0;
  void* resumer_frames_ = nullptr;
};

#else

struct SanitizedStack {
  SanitizedStack(void* /*top*/, std::size_t /*bytes*/) {}
  void entering() {}
  void left() {}
  void entered() {}
  void ending() {}
  void leaving() {}
  void excuse_leaks() const {}
  void clear() const {}
};

#endif

}  // namespace dagwright::sim
