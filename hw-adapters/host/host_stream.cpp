#include "host_stream.hpp"

#include <algorithm>
#include <utility>

#include "dagwright/seams/host_memory.hpp"
#include "handles.hpp"

namespace dagwright::hw {
namespace {

constexpr std::uint64_t depth = 1024;

}  // namespace

HostStream::~HostStream() {
  auto state = state_.lock();
  state->closing = true;
  const std::optional<ThreadId> thread = state->thread;
  state.unlock();
  added_.notify_one();
  if (thread) platform_.join(*thread);
}

void HostStream::add(Item item) {
  auto state = state_.lock();
  if (!state->thread) state->thread = platform_.spawn("host stream", [this] { drain(); });
  state->waiting.push_back(std::move(item));
  const std::uint64_t added = ++state->added;
  const bool full = added - state->retired >= depth;
  state.unlock();
  added_.notify_one();
  if (full) await_retired(added - depth / 2);
}

HostStream::Mark HostStream::tail() { return {this, state_.lock()->added}; }

bool HostStream::reached(std::uint64_t items) {
  const auto state = state_.lock();
  if (state->retired < items) return false;
  if (!state->failure.empty()) throw DeviceError(state->failure);
  return true;
}

void HostStream::await(std::uint64_t items) {
  await_retired(items);
  reached(items);
}

void HostStream::await_retired(std::uint64_t items) {
  // Waking resets `earliest_awaited`, so a waiter that is not yet satisfied has to ask again.
  const auto must_act = [&](const State& now) {
    return now.retired >= items || now.earliest_awaited > items;
  };
  for (;;) {
    const auto state = state_.lock_when(retired_, must_act);
    if (state->retired >= items) return;
    state->earliest_awaited = items;
  }
}

void HostStream::drain() {
  std::vector<Item> taken;
  for (;;) {
    taken.clear();
    state_.lock_when(added_, [](const State& now) { return now.closing || !now.waiting.empty(); })
        ->waiting.swap(taken);
    if (taken.empty()) return;
    for (const Item& item : taken) {
      try {
        execute(item);
      } catch (const std::exception& error) {
        const char* const cause =
            std::holds_alternative<Mark>(item) ? "" : "a kernel threw on the host device: ";
        state_.lock()->failure = cause + std::string(error.what());
      }
      auto state = state_.lock();
      if (++state->retired < state->earliest_awaited) continue;
      state->earliest_awaited = UINT64_MAX;
      state.unlock();
      retired_.notify_all();
    }
  }
}

void HostStream::execute(const Item& item) {
  if (const auto* const launch = std::get_if<Launch>(&item)) {
    platform_.work(launch->cost.time_ns);
    from_handle<const KernelDefinition>(launch->function).host(launch->shape, launch->arguments);
  } else if (const auto* const copy = std::get_if<Copy>(&item)) {
    execute_on_host(*copy);
  } else if (const auto* const fill = std::get_if<Fill>(&item)) {
    execute_on_host(*fill);
  } else if (Nanoseconds* const* const time_ns = std::get_if<Nanoseconds*>(&item)) {
    **time_ns = platform_.now();
  } else {
    const Mark& mark = std::get<Mark>(item);
    mark.stream->await(mark.items);
  }
}

}  // namespace dagwright::hw
