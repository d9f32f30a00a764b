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

  /// After `entering` and the fiber's construction, which visits its stack but calls nothing there.
  /// Unannounced, that visit would leave the fiber's first frame in the fake stack of its maker, which may
  /// end first.
  [[gnu::no_sanitize_address]] void constructed() { come_back(&frames_); }

  // On the fiber's stack.
  void entered() { __sanitizer_finish_switch_fiber(frames_, &resumer_bottom_, &resumer_bytes_); }
  void leaving() {
    constexpr std::ptrdiff_t words_for_the_switch = 128;  // It saves registers below this frame.
    lowest_live_ = std::max(bottom_, static_cast<void**>(__builtin_frame_address(0)) - words_for_the_switch);
    __sanitizer_start_switch_fiber(&frames_, resumer_bottom_, resumer_bytes_);
  }

  /// For a stack that is dropped on purpose: what it points to is no leak. Any other leak still shows.
  [[gnu::no_sanitize_address]] void excuse_leaks() const {
    for (void** word = lowest_live_; word != end(); ++word) {
      // The sanitizer may keep a frame's variables elsewhere, in its "fake stack".
      void* first = word;
      void* last = word + 1;
      __asan_addr_is_in_fake_stack(frames_, *word, &first, &last);
      for (auto* held = static_cast<void**>(first); held != last; ++held) {
        if (*held != nullptr) __lsan_ignore_object(*held);
      }
    }
  }

  /// Before the stack is used again: removes the guards of frames that never returned, and the fake stack.
  /// Only a fiber that leaves for good can free that, so this poses as one.
  [[gnu::no_sanitize_address]] void clear() {
    __asan_unpoison_memory_region(bottom_, bytes_);
    if (frames_ == nullptr) return;
    entering();
    come_back(nullptr);
    frames_ = nullptr;
  }

 private:
  /// Ends a switch to the fiber, and makes one back, without moving.
  [[gnu::no_sanitize_address]] void come_back(void** keep_frames) {
    entered();
    __sanitizer_start_switch_fiber(keep_frames, resumer_bottom_, resumer_bytes_);
    left();
  }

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
  void constructed() {}
  void entered() {}
  void leaving() {}
  void excuse_leaks() const {}
  void clear() {}
};

#endif

}  // namespace dagwright::sim
