#include "journal.hpp"

#include <dlfcn.h>

#include <chrono>
#include <cstdlib>
#include <ranges>
#include <vector>

#include "../watchdog/process_threads.hpp"
#include "dagwright/scheduling/buffer_storage.hpp"

namespace dagwright {

namespace journal = rules::journal;

namespace {

std::uintptr_t address_of(const void* pointer) { return reinterpret_cast<std::uintptr_t>(pointer); }

}  // namespace

const char* Journal::wanted_in() {
  return std::getenv(journal::folder_variable);  // NOLINT(concurrency-mt-unsafe): nothing here sets one.
}

void Journal::begin(const World& world, bool simulated) {
  world_.emplace(world);
  simulated_ = simulated;
  begun_at_ns_ = world.platform.now();
  write(journal::Opened{world.driver.traits().devices, world.shared_context, simulated});
  if (simulated) return;
  newest_event_ = static_cast<decltype(newest_event_)>(dlsym(RTLD_DEFAULT, newest_thread_event_symbol));
  if (newest_event_ != nullptr) last_event_added_ = *newest_event_;
  const ServiceThreadScope not_the_programs;
  patrol_ = std::thread([this] { patrol(); });
}

void Journal::note_hang() {
  const std::scoped_lock lock(mutex_);
  add_thread_events();
  file_.add(journal::Hung{});
  file_.commit();
}

bool Journal::has_ended() {
  const std::scoped_lock lock(mutex_);
  return phase_ == Phase::ended;
}

void Journal::patrol() {
  constexpr std::chrono::milliseconds between_looks(100);
  // It is longer than the watchdog's, so that a cycle is explained first.
  constexpr std::chrono::seconds sleep_that_convinces(3);
  ProcessSleep sleep;
  for (;;) {
    std::unique_lock lock(mutex_);
    if (stop_wanted_.wait_for(lock, between_looks, [&] { return stopping_; })) return;
    add_thread_events();
    read_timings(true);
    if (!issued_.empty()) sleep.restart();
    lock.unlock();
    if (sleep.look() < sleep_that_convinces) continue;
    note_hang();
    std::fputs("dagwright: hang. Every thread of the program sleeps, and nothing is left to wake one.\n",
               stderr);
    std::fflush(stdout);
    std::_Exit(1);
  }
}

void Journal::stop_patrol() {
  std::unique_lock lock(mutex_);
  stopping_ = true;
  lock.unlock();
  stop_wanted_.notify_one();
  if (patrol_.joinable()) patrol_.join();
}

void Journal::Thread::work_until(Nanoseconds time_ns) {
  if (time_ns > left_at_ns) work_ns += time_ns - std::exchange(left_at_ns, time_ns);
}

Journal::Thread& Journal::thread_with(ThreadId id) {
  Thread newcomer{static_cast<std::uint32_t>(threads_.size()), begun_at_ns_};
  return threads_.try_emplace(id, std::move(newcomer)).first->second;
}

Journal::Thread& Journal::own() {
  add_thread_events();
  return thread_with(world_->platform.current_thread());
}

void Journal::add_thread_events() {
  if (newest_event_ == nullptr) return;
  std::vector<const ThreadEvent*> events;
  for (const ThreadEvent* event = *newest_event_; event != last_event_added_; event = event->earlier)
    events.push_back(event);
  if (events.empty()) return;
  last_event_added_ = events.front();
  for (const ThreadEvent* const event : std::views::reverse(events)) add(*event);
  file_.commit();
}

void Journal::add(const ThreadEvent& event) {
  using Kind = ThreadEvent::Kind;
  Thread& thread = thread_with(ThreadId{event.thread});
  const bool is_placed = thread.calls_open == 0 && !thread.tidies_up &&
                         (thread.task == CommandId::none || thread.task_has_steps);
  journal::Part part;
  if (event.kind == Kind::started) {
    Thread& started = thread_with(ThreadId{event.other});
    started = {started.number, event.steady_ns};
    part = journal::Started{started.number, is_placed};
  } else if (!is_placed) {
    return;
  } else if (event.kind == Kind::joining) {
    part = journal::Joining{thread_with(ThreadId{event.other}).number};
  } else {
    part = event.kind == Kind::joined ? journal::Part(journal::Joined{}) : journal::Exited{};
  }
  if (is_placed) thread.work_until(event.steady_ns);
  file_.add(part, thread.number, is_placed ? std::exchange(thread.work_ns, 0) : 0);
}

void Journal::add_step(const journal::Part& part) {
  Thread& thread = own();
  if (thread.tidies_up) return;
  if (thread.task != CommandId::none && !std::exchange(thread.task_has_steps, true))
    file_.add(journal::WithinTask{thread.task}, thread.number, 0);
  if (!std::holds_alternative<journal::Queried>(part)) thread.queried.clear();
  file_.add(part, thread.number, std::exchange(thread.work_ns, 0));
  file_.commit();
}

void Journal::write(const journal::Part& part) {
  const std::scoped_lock lock(mutex_);
  add_step(part);
}

std::uint32_t Journal::place_of(Origin origin) {
  return origin.line != 0 ? file_.number_of(origin.file + (":" + std::to_string(origin.line))) : 0;
}

void Journal::read_timings(bool all) {
  if (phase_ == Phase::ending) return;
  const auto is_read = [&](const std::pair<CommandId, Timing>& item) {
    try {
      if (phase_ != Phase::ended && !item.second->has_ended()) return false;
      if (const auto time = item.second->read()) file_.add(journal::Timed{item.first, time->length_ns()});
    } catch (const DeviceError&) {
      // The runtime reports the failure, and the command has no time.
    }
    return true;
  };
  while (!issued_.empty() && is_read(issued_.front())) issued_.pop_front();
  if (all) std::erase_if(issued_, is_read);
  file_.commit();
}

void Journal::queue_created(QueueId queue, const QueueOptions& options) {
  ForwardingObserver::queue_created(queue, options);
  const std::scoped_lock lock(mutex_);
  devices_[queue] = options.device;
  add_step(journal::QueueMade{queue, options});
}

void Journal::buffer_created(BufferId buffer, std::size_t bytes) {
  ForwardingObserver::buffer_created(buffer, bytes);
  write(journal::BufferMade{buffer, bytes});
}

void Journal::allocated(const void* memory, std::size_t bytes, MemoryKind kind, DeviceId device) {
  ForwardingObserver::allocated(memory, bytes, kind, device);
  write(journal::Allocated{address_of(memory), bytes, kind, device});
}

void Journal::freed(const void* memory) {
  ForwardingObserver::freed(memory);
  const std::scoped_lock lock(mutex_);
  count_work(own());
  add_step(journal::Freed{address_of(memory)});
}

void Journal::flushed(QueueId queue) {
  ForwardingObserver::flushed(queue);
  write(journal::Flushed{queue});
}

void Journal::queried(CommandId command) {
  ForwardingObserver::queried(command);
  const std::scoped_lock lock(mutex_);
  if (own().queried.insert(command).second) {
    add_step(journal::Queried{command});
  } else {
    // Between two questions about one command the thread was polling, which is no work.
    own().work_ns = 0;
  }
}

Stopwatch* Journal::stopwatch_for(const Command& command, DeviceId device) {
  if (simulated_ || std::holds_alternative<Barrier>(command.operation)) return nullptr;
  std::unique_lock lock(mutex_);
  Thread& thread = own();
  count_work(thread);
  DeviceTimer& timer = timers_.try_emplace(device, *world_, device).first->second;
  lock.unlock();
  Timing timing = timer.make_stopwatch();
  lock.lock();
  thread.next_timing = std::move(timing);
  thread.left_at_ns = world_->platform.now();
  return thread.next_timing.get();
}

void Journal::submitted(ThreadId thread, const Command& command) {
  ForwardingObserver::submitted(thread, command);
  const std::scoped_lock lock(mutex_);
  const rules::Submission what = rules::Submission::of(command);
  journal::Submitted entry{what.id, what.kind, what.queue, file_.number_of(std::string(what.label)),
                           place_of(what.origin)};
  const auto* const launch = std::get_if<Launch>(&command.operation);
  if (launch != nullptr) {
    entry.share = launch->cost.share;
  } else if (const auto* const copy = std::get_if<Copy>(&command.operation)) {
    std::tie(entry.source, entry.target, entry.bytes) =
        std::tuple(address_of(copy->from), address_of(copy->to), copy->bytes);
  } else if (const auto* const fill = std::get_if<Fill>(&command.operation)) {
    std::tie(entry.target, entry.bytes) = std::tuple(address_of(fill->to), fill->bytes);
  }
  for (const Access& access : command.accesses) {
    const auto begins_at = [&](std::uintptr_t end) {
      return end != 0 &&
             end == address_of(access.storage->address(location_of(*world_, devices_.at(what.queue)))) +
                        access.range.begin;
    };
    file_.add(journal::Uses{access.buffer, access.mode, access.range, begins_at(entry.source),
                            begins_at(entry.target)});
  }
  for (const Event& event : command.after) file_.add(journal::Follows{event.command});
  add_step(entry);

  if (what.kind == rules::CommandKind::host_accessor) accessors_.insert(what.id);
  if (simulated_ && launch != nullptr) file_.add(journal::Timed{what.id, launch->cost.time_ns});
  if (Timing timing = std::move(own().next_timing); timing && stopwatch_in(command.operation) != nullptr)
    unissued_[what.id] = std::move(timing);
}

void Journal::issued(CommandId command) {
  ForwardingObserver::issued(command);
  const std::scoped_lock lock(mutex_);
  if (auto timing = unissued_.extract(command)) issued_.emplace_back(command, std::move(timing.mapped()));
}

void Journal::started_on_host(ThreadId thread, CommandId command) {
  ForwardingObserver::started_on_host(thread, command);
  const std::scoped_lock lock(mutex_);
  if (accessors_.contains(command)) return;
  Thread& runner = own();
  runner.task = command;
  runner.work_ns = 0;
  runner.left_at_ns = host_tasks_began_ns_[command] = world_->platform.now();
}

void Journal::finished(CommandId command) {
  const Nanoseconds now_ns = world_->platform.now();
  ForwardingObserver::finished(command);
  const std::scoped_lock lock(mutex_);
  if (accessors_.erase(command) != 0) return add_step(journal::Released{command});
  if (const auto began = host_tasks_began_ns_.extract(command)) {
    // The steps of a task that called the runtime hold all its time.
    Thread& runner = own();
    runner.task = CommandId::none;
    const bool has_steps = std::exchange(runner.task_has_steps, false);
    if (has_steps) {
      count_work(runner);
      add_step(journal::WithinTask{CommandId::none});
    }
    file_.add(journal::Timed{command, has_steps ? 0 : now_ns - began.mapped()});
    file_.commit();
  }
}

void Journal::blocked(ThreadId thread, const Wait& wait) {
  ForwardingObserver::blocked(thread, wait);
  const std::scoped_lock lock(mutex_);
  Thread& caller = own();
  count_work(caller);
  ++caller.calls_open;
  if (is_meant_to_block(wait.kind) && wait.kind != Wait::Kind::accessor && !is_programs_own(wait.kind))
    add_step(journal::Waited{wait.kind, wait.object, place_of(wait.origin)});
}

void Journal::unblocked(ThreadId thread) {
  ForwardingObserver::unblocked(thread);
  const std::scoped_lock lock(mutex_);
  read_timings(false);
  Thread& caller = own();
  --caller.calls_open;
  caller.left_at_ns = world_->platform.now();
}

void Journal::runtime_ending() {
  ForwardingObserver::runtime_ending();
  const std::scoped_lock lock(mutex_);
  read_timings(true);
  phase_ = Phase::ending;
}

void Journal::runtime_ended() {
  stop_patrol();
  ForwardingObserver::runtime_ended();
  const std::scoped_lock lock(mutex_);
  phase_ = Phase::ended;
  read_timings(true);
  timers_.clear();
}

void Journal::tidies_up(ThreadId thread) {
  ForwardingObserver::tidies_up(thread);
  const std::scoped_lock lock(mutex_);
  own().tidies_up = true;
}

}  // namespace dagwright
