#pragma once

namespace dagwright {

/// While any exists, Ctrl-C ends the process only once each has been destroyed. A second Ctrl-C ends it at
/// once. A program that handles or ignores the signal itself is left alone.
class InterruptListener {
 public:
  InterruptListener();
  InterruptListener(const InterruptListener&) = delete;
  InterruptListener& operator=(const InterruptListener&) = delete;
  ~InterruptListener();

  static bool heard();
};

}  // namespace dagwright
