#include "dagwright/sim/fiber.hpp"

#include <cxxabi.h>

#include <boost/context/fiber.hpp>
#include <boost/context/protected_fixedsize_stack.hpp>
#include <cstring>
#include <utility>

#include "sanitized_stack.hpp"

namespace dagwright::sim {
namespace {

namespace context = boost::context;

std::size_t mapped_bytes() { return StackPool::stack_bytes + context::stack_traits::page_size(); }

/// The Itanium C++ ABI's per-thread `__cxa_eh_globals` (section 2.2.2). A fiber may suspend inside a handler
/// or while unwinding, so each needs its own.
struct ExceptionState {
  void* caught_exceptions = nullptr;
  unsigned int uncaught_exceptions = 0;

  void swap_with_thread() {
    void* const globals = abi::__cxa_get_globals();
    const ExceptionState mine = *this;
    std::memcpy(static_cast<void*>(this), globals, sizeof mine);
    std::memcpy(globals, &mine, sizeof mine);
  }
};

/// The stack belongs to the `Fiber`, which may have to take it back without Boost's knowledge.
struct LentStack {
  void deallocate(context::stack_context& /*stack*/) noexcept {}
};

}  // namespace

StackPool::~StackPool() {
  for (void* const top : spare_) {
    context::stack_context stack;
    stack.sp = top;
    stack.size = mapped_bytes();
    context::protected_fixedsize_stack(stack_bytes).deallocate(stack);
  }
}

void* StackPool::take() {
  if (spare_.empty()) return context::protected_fixedsize_stack(stack_bytes).allocate().sp;
  void* const top = spare_.back();
  spare_.pop_back();
  return top;
}

struct Fiber::Context {
  Context(StackPool& pool, std::function<void()> work)
      : stacks(pool), top(pool.take()), body(std::move(work)), sanitizer(top, StackPool::stack_bytes) {}
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;
  ~Context() {
    if (top == nullptr) return;
    sanitizer.excuse_leaks();
    give_back_stack();
  }

  void give_back_stack() {
    sanitizer.clear();
    stacks.give_back(std::exchange(top, nullptr));
  }

  StackPool& stacks;
  void* top;
  std::function<void()> body;
  ExceptionState exceptions;
  [[no_unique_address]] SanitizedStack sanitizer;
  // In unions so that they are never destroyed, which would unwind a live stack.
  union {
    context::fiber self{};
  };
  union {
    context::fiber resumer{};
  };
};

Fiber::Fiber(StackPool& stacks, std::function<void()> body)
    : context_(std::make_unique<Context>(stacks, std::move(body))) {
  context::stack_context stack;
  stack.sp = context_->top;
  stack.size = StackPool::stack_bytes;
  context_->sanitizer.entering();
  context_->self = context::fiber(std::allocator_arg, context::preallocated(stack.sp, stack.size, stack),
                                  LentStack{}, [state = context_.get()](context::fiber&& resumer) {
                                    state->sanitizer.entered();
                                    state->resumer = std::move(resumer);
                                    std::exchange(state->body, nullptr)();
                                    state->sanitizer.leaving();
                                    return std::move(state->resumer);
                                  });
  context_->sanitizer.constructed();
}

Fiber::~Fiber() = default;

void Fiber::resume() {
  context_->exceptions.swap_with_thread();
  context_->sanitizer.entering();
  context_->self = std::move(context_->self).resume();
  context_->sanitizer.left();
  context_->exceptions.swap_with_thread();
  if (!context_->self) context_->give_back_stack();
}

void Fiber::suspend() {
  context_->sanitizer.leaving();
  context_->resumer = std::move(context_->resumer).resume();
  context_->sanitizer.entered();
}

}  // namespace dagwright::sim
