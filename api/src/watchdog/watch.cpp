#include "watch.hpp"

#include <pthread.h>
#include <unistd.h>

#include <algorithm>
#include <utility>

#include "dagwright/rules/monitor.hpp"

namespace dagwright {
namespace {

constexpr auto relaxed = std::memory_order_relaxed;
constexpr auto release = std::memory_order_release;
constexpr std::uint64_t commands_between_tidyings = 256;
/// The log must not grow behind one long host task or accessor. The watchdog absorbs it once it has been
/// stuck for so many glimpses, and the submitter if the watchdog falls that far behind.
constexpr int patience = 10;
constexpr std::uint64_t most_unread = 2'000'000;

std::atomic<std::uint64_t> watches_begun{0};
std::atomic<std::uint64_t> watches_ended{0};

}  // namespace

Watch::Watch() : serial_(++watches_begun) {}

std::uint64_t Watch::count_alive() {
  const std::uint64_t ended = watches_ended;
  return watches_begun - ended;
}

[[gnu::always_inline]] inline Watch::Thread& Watch::own() {
  thread_local std::pair<std::uint64_t, Thread*> last_used;
  if (last_used.first != serial_) last_used = {serial_, &enrol()};
  return *last_used.second;
}

[[gnu::noinline]] Watch::Thread& Watch::enrol() {
  thread_local const pid_t system_id = gettid();
  const std::scoped_lock lock(mutex_);
  Thread& thread = threads_[ThreadId{pthread_self()}];
  thread.system_id = system_id;
  return thread;
}

void Watch::queue_created(QueueId queue, const QueueOptions& options) {
  const std::scoped_lock lock(mutex_);
  commands_.add_queue(queue, options.in_order);
}

void Watch::submitted(ThreadId /*thread*/, const Command& command) {
  logs_device_commands_ |= runs_on_host(command.operation);
  if (!logs_device_commands_) return;
  commands_.log(command);
  if (commands_.logged() % commands_between_tidyings == 0) tidy();
}

[[gnu::noinline]] void Watch::tidy() {
  // The watchdog may be at work on a long log.
  std::unique_lock lock(mutex_, std::try_to_lock);
  if (!lock && commands_.logged() - tidied_at_ < most_unread) return;
  if (!lock) lock.lock();
  tidied_at_ = commands_.logged();
  read_logs();
  if (commands_.unread() > most_unread) commands_.absorb();
  logs_device_commands_ = !commands_.empty();
}

void Watch::read_logs() {
  for (auto& [id, thread] : threads_) {
    for (std::uint64_t left = thread.finished.pushed() - thread.finished.popped(); left != 0; --left) {
      commands_.finish(thread.finished.front());
      if (!accessor_holders_.empty()) accessor_holders_.erase(thread.finished.front());
      thread.finished.pop();
    }
  }
  commands_.skim();
}

void Watch::started_on_host(ThreadId thread, CommandId command) {
  Thread& self = own();
  const bool is_accessor =
      self.kind.load(relaxed) == Wait::Kind::accessor && self.object.load(relaxed) == index_of(command);
  if (!is_accessor) return self.running.store(command, release);
  const std::scoped_lock lock(mutex_);
  accessor_holders_[command] = thread;
}

void Watch::finished(CommandId command) {
  Thread& self = own();
  self.finished.push(command);
  if (self.running.load(relaxed) == command) self.running.store(CommandId::none, release);
}

void Watch::blocked(ThreadId /*thread*/, const Wait& wait) {
  Thread& self = own();
  if (is_programs_own(wait.kind)) {
    const std::scoped_lock lock(mutex_);
    self.awaited_name = wait.name;
  }
  self.kind.store(wait.kind, release);
  self.object.store(wait.object, release);
  self.file.store(wait.origin.file, release);
  self.line.store(wait.origin.line, release);
  if (wait.kind != Wait::Kind::submit) self.logged.store(commands_.logged(), release);
  self.change.store(self.change.load(relaxed) + 1, release);
}

void Watch::unblocked(ThreadId /*thread*/) {
  Thread& self = own();
  self.change.store(self.change.load(relaxed) + 1, release);
}

void Watch::runtime_ended() {
  // A report in the making reads labels, which may go with the runtime.
  const std::scoped_lock lock(mutex_);
  ended_ = true;
  ++watches_ended;
}

bool Watch::has_ended() {
  const std::scoped_lock lock(mutex_);
  return ended_;
}

void Watch::named(Named kind, std::uint64_t id, std::string_view name) {
  const std::scoped_lock lock(mutex_);
  names_[{kind, id}] = name;
}

void Watch::tidies_up(ThreadId /*thread*/) {
  Thread& self = own();
  const std::scoped_lock lock(mutex_);
  self.tidies_up = true;
}

void Watch::lock_taken(ThreadId thread, std::uint64_t lock) {
  const std::scoped_lock guard(mutex_);
  lock_owners_[lock] = thread;
}

void Watch::lock_dropped(std::uint64_t lock) {
  const std::scoped_lock guard(mutex_);
  lock_owners_.erase(lock);
}

bool Watch::holds_something(ThreadId id, const Thread& thread) const {
  const auto is_its = [&](const auto& held) { return held.second == id; };
  return thread.running != CommandId::none || std::ranges::any_of(accessor_holders_, is_its) ||
         std::ranges::any_of(lock_owners_, is_its);
}

Watch::Glimpse Watch::glimpse() {
  const std::scoped_lock lock(mutex_);
  read_logs();
  const std::uint64_t read = commands_.read();
  glimpses_stuck_ =
      commands_.unread() != 0 && std::exchange(read_at_last_glimpse_, read) == read ? glimpses_stuck_ + 1 : 0;
  if (glimpses_stuck_ > patience || !commands_.ordering().pending().empty()) commands_.absorb();
  Glimpse seen;
  for (const auto& [id, thread] : threads_) {
    const std::uint64_t change = thread.change;
    seen.activity += change + thread.finished.pushed();
    if (change % 2 == 0 || thread.tidies_up) continue;
    const Waiter waiter{id,
                        thread.system_id,
                        change,
                        thread.kind,
                        thread.object,
                        {thread.file, thread.line},
                        thread.logged,
                        holds_something(id, thread)};
    if (thread.change == change) seen.waiters.push_back(waiter);
  }
  return seen;
}

rules::WaitForGraph Watch::graph_of(const std::vector<Waiter>& waiters, bool trusts_holders) {
  const std::scoped_lock lock(mutex_);
  if (ended_) return {};
  read_logs();
  commands_.absorb();
  rules::Monitor monitor(commands_.ordering(), false);
  for (const auto& [named_thing, name] : names_) monitor.named(named_thing.first, named_thing.second, name);
  for (const auto& [held, owner] : lock_owners_) monitor.lock_taken(owner, held);
  for (const auto& [id, thread] : threads_) {
    if (!names_.contains({Named::thread, index_of(id)}))
      monitor.named(Named::thread, index_of(id),
                    thread.system_id == getpid() ? "main" : std::to_string(thread.system_id));
    if (const CommandId task = thread.running; task != CommandId::none) monitor.started_on_host(id, task);
  }
  for (const auto& [accessor, holder] : accessor_holders_) {
    if (trusts_holders || names_.contains({Named::thread, index_of(holder)}))
      monitor.started_on_host(holder, accessor);
  }
  for (const Waiter& waiter : waiters) {
    const Thread& thread = threads_.at(waiter.thread);
    if (thread.change != waiter.change) continue;
    monitor.blocked(waiter.thread, {waiter.kind, waiter.object, waiter.origin, thread.awaited_name});
    monitor.narrow_wait(waiter.thread,
                        [&](CommandId command) { return commands_.came_after(command, waiter.logged); });
  }
  return monitor.wait_for_graph();
}

}  // namespace dagwright
