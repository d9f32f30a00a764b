#include "watchdog.hpp"

#include <fmt/format.h>
#include <pthread.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <memory>

#include "interrupt.hpp"

namespace dagwright {
namespace {

constexpr std::chrono::milliseconds between_looks(100);
constexpr std::chrono::seconds sleep_that_convinces(2);

/// A slow submission may be waiting for a copy or for room, and not for its own command.
bool could_be_in_a_cycle(const Watch::Waiter& waiter) {
  return waiter.holds_something && is_meant_to_block(waiter.kind) && waiter.kind < Wait::Kind::flag;
}

}  // namespace

void report_hang(const Hang& hang) {
  std::fflush(stdout);
  std::fprintf(stderr, "dagwright: %s%s", hang.kind == Hang::Kind::deadlock ? "deadlock. " : "",
               hang.explanation.c_str());
  if (hang.kind == Hang::Kind::deadlock) std::_Exit(1);
}

Watchdog::Watchdog(Nanoseconds stall_ns, HangHandler on_hang)
    : stall_(stall_ns), on_hang_(std::move(on_hang)) {
  const ServiceThreadScope not_the_programs;
  auto listener = std::make_unique<InterruptListener>();
  thread_ = std::thread([this, listener = std::move(listener)]() mutable {
    pthread_setname_np(pthread_self(), "hang watchdog");
    patrol();
    listener.reset();
  });
}

Watchdog::~Watchdog() {
  std::unique_lock lock(mutex_);
  stopping_ = true;
  lock.unlock();
  stop_wanted_.notify_one();
  thread_.join();
}

Observer& Watchdog::new_watch() {
  const std::scoped_lock lock(mutex_);
  watched_.remove_if([](Watched& watched) { return watched.watch.has_ended(); });
  return watched_.emplace_back().watch;
}

void Watchdog::patrol() {
  std::unique_lock lock(mutex_);
  while (!stop_wanted_.wait_for(lock, between_looks, [&] { return stopping_; })) {
    watched_.remove_if([](Watched& watched) { return watched.watch.has_ended(); });
    if (InterruptListener::heard()) break;
    for (Watched& watched : watched_) look_at(watched);
  }
  for (Watched& watched : watched_) {
    const std::vector<Watch::Waiter> waiters = watched.watch.glimpse().waiters;
    if (stopping_ || waiters.empty()) continue;
    on_hang_({Hang::Kind::interrupt,
              "interrupted. " + explain(watched.watch.graph_of(waiters, true), "These were waiting")});
  }
}

void Watchdog::look_at(Watched& watched) {
  const Watch::Glimpse earlier = std::exchange(watched.last, watched.watch.glimpse());
  std::vector<Watch::Waiter> stuck = watched.last.waiters;
  std::erase_if(stuck,
                [&](const Watch::Waiter& waiter) { return !std::ranges::contains(earlier.waiters, waiter); });
  if (watched.last.activity != earlier.activity || stuck.empty()) {
    watched.active_at = Clock::now();
    watched.stall_told = false;
    watched.sleep.restart();
  }

  if (is_deadlocked(watched, stuck)) {
    const rules::WaitForGraph graph = watched.watch.graph_of(stuck, true);
    watched.stall_told = has_cycle(graph);
    watched.cycle = watched.stall_told ? Cycle::told : Cycle::none;
    if (watched.stall_told) on_hang_({Hang::Kind::deadlock, explain(graph)});
  } else if (!stuck.empty() && Clock::now() - watched.active_at >= stall_ &&
             !std::exchange(watched.stall_told, true)) {
    on_hang_({Hang::Kind::stall,
              fmt::format("nothing has happened on the host for {:g} s; the run goes on. {}{}",
                          std::chrono::duration<double>(stall_).count(),
                          explain(watched.watch.graph_of(stuck, true), "These are waiting"),
                          watched.cycle == Cycle::unless_handed_over
                              ? "That is a deadlock, unless another thread releases the accessor.\n"
                              : "")});
  }
}

bool Watchdog::is_deadlocked(Watched& watched, const std::vector<Watch::Waiter>& stuck) {
  std::vector<Watch::Waiter> holders;
  std::ranges::copy_if(stuck, std::back_inserter(holders), could_be_in_a_cycle);
  // A cycle closes only when a thread that holds something begins to wait.
  if (holders != watched.examined) {
    watched.examined = holders;
    watched.cycle = Cycle::none;
    watched.sleep.restart();
    if (!holders.empty() && has_cycle(watched.watch.graph_of(holders, true))) {
      watched.cycle =
          has_cycle(watched.watch.graph_of(holders, false)) ? Cycle::definite : Cycle::unless_handed_over;
    }
  }
  if (watched.cycle != Cycle::unless_handed_over) return watched.cycle == Cycle::definite;

  // An accessor may be released by any thread that can still run.
  std::set<pid_t> known;
  for (const Watch::Waiter& holder : holders) known.insert(holder.system_id);
  if (Watch::count_alive() > 1) watched.sleep.restart();
  // A sleeper that waits only for the device will wake, as a host task that does will start. So may one that
  // waits on another runtime, or on the driver itself.
  return watched.sleep.look(known) > sleep_that_convinces && !watched.watch.graph_of(stuck, true).may_go_on;
}

}  // namespace dagwright
