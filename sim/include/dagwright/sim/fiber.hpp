#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <vector>

namespace dagwright::sim {

/// Stacks with guard pages, reused because a search starts the same fibers a great many times.
class StackPool {
 public:
  static constexpr std::size_t stack_bytes = std::size_t{1} << 20;

  StackPool() = default;
  StackPool(const StackPool&) = delete;
  StackPool& operator=(const StackPool&) = delete;
  ~StackPool();

  /// Returns the top of a stack.
  void* take();
  void give_back(void* top) { spare_.push_back(top); }

 private:
  std::vector<void*> spare_;
};

/// A call stack that runs only between `resume` and its own `suspend`.
///
/// Destroying an unfinished fiber drops its stack without unwinding it, since the destructors there would
/// block again. What that stack owned is leaked.
class Fiber {
 public:
  /// `body` must not throw.
  Fiber(StackPool& stacks, std::function<void()> body);
  Fiber(const Fiber&) = delete;
  Fiber& operator=(const Fiber&) = delete;
  ~Fiber();

  /// Returns when the fiber suspends or ends.
  void resume();
  void suspend();

 private:
  struct Context;
  std::unique_ptr<Context> context_;
};

}  // namespace dagwright::sim
