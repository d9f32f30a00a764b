#include "recorder.hpp"

#include <algorithm>

namespace dagwright {
namespace {

using rules::Timeline;

template <class T>
std::uint32_t count_of(const std::vector<T>& list) {
  return static_cast<std::uint32_t>(list.size());
}

}  // namespace

bool Recorder::has_room() const {
  constexpr std::size_t others_per_command = 10;
  return timeline_.commands.size() <= Timeline::max_commands &&
         timeline_.calls.size() + timeline_.waits.size() <= others_per_command * Timeline::max_commands;
}

Recorder::Thread& Recorder::thread_of(ThreadId id) {
  const auto [found, is_new] = threads_.try_emplace(id, Thread{count_of(timeline_.threads)});
  if (is_new) timeline_.threads.push_back(platform_->thread_name());
  return found->second;
}

std::uint32_t Recorder::text_of(const std::string& text) {
  const auto [found, is_new] = texts_.try_emplace(text, count_of(timeline_.texts));
  if (is_new) timeline_.texts.push_back(text);
  return found->second;
}

std::uint32_t Recorder::place_of(Origin origin) {
  const auto [found, is_new] = places_.try_emplace({origin.file, origin.line}, 0);
  if (is_new && origin.line != 0) found->second = text_of(origin.file + (":" + std::to_string(origin.line)));
  return found->second;
}

std::uint32_t Recorder::command_of(CommandId id) const {
  const auto found = commands_.find(id);
  return found != commands_.end() ? found->second : Timeline::none;
}

std::uint32_t Recorder::add_stream(DeviceId device) {
  const std::scoped_lock lock(mutex_);
  timeline_.streams.push_back(device);
  return count_of(timeline_.streams) - 1;
}

std::uint32_t Recorder::begin_call(DriverCall kind) {
  const std::scoped_lock lock(mutex_);
  if (!has_room()) return Timeline::none;
  const std::uint32_t thread = thread_of(platform_->current_thread()).index;
  const Nanoseconds now_ns = platform_->now();
  timeline_.calls.push_back({kind, thread, {now_ns, now_ns}});
  return count_of(timeline_.calls) - 1;
}

void Recorder::end_call(std::uint32_t call) {
  const Nanoseconds now_ns = platform_->now();
  const std::scoped_lock lock(mutex_);
  if (call != Timeline::none) timeline_.calls[call].time.end_ns = now_ns;
}

std::uint32_t Recorder::add_operations(std::uint32_t call, std::uint32_t stream, const Batch& batch) {
  const std::scoped_lock lock(mutex_);
  const std::uint32_t first = count_of(timeline_.operations);
  const std::uint32_t index = batch.nodes.size() > 1 ? count_of(timeline_.batches) : Timeline::none;
  for (const Batch::Node& node : batch.nodes) {
    timeline_.operations.push_back({static_cast<rules::CommandKind>(node.operation->index()),
                                    command_of(node.command), stream, call, index});
    commands_of_operations_.push_back(node.command);
  }
  if (index == Timeline::none) return first;
  std::vector edges(batch.edges.begin(), batch.edges.end());
  std::ranges::sort(edges, [](Batch::Edge one, Batch::Edge other) { return one.to < other.to; });
  timeline_.batches.push_back({first, count_of(timeline_.operations) - first, std::move(edges)});
  return first;
}

void Recorder::set_execution(std::uint32_t operation, rules::Interval time) {
  const std::scoped_lock lock(mutex_);
  Timeline::Operation& done = timeline_.operations[operation];
  // An idle stream passes the first stamp before the operation has been given to it. A copy may run in its
  // call.
  if (done.kind != rules::CommandKind::copy)
    time.begin_ns = std::clamp(timeline_.calls[done.call].time.end_ns, time.begin_ns, time.end_ns);
  done.execution = time;
}

void Recorder::queue_created(QueueId queue, const QueueOptions& options) {
  ForwardingObserver::queue_created(queue, options);
  const std::scoped_lock lock(mutex_);
  ordering_.add_queue(queue, options.in_order);
  while (timeline_.queues.size() <= index_of(queue))
    timeline_.queues.push_back(std::to_string(timeline_.queues.size()));
}

void Recorder::submitted(ThreadId thread, const Command& command) {
  ForwardingObserver::submitted(thread, command);
  const std::scoped_lock lock(mutex_);
  if (!has_room()) return;
  const rules::Submission what = rules::Submission::of(command);
  Thread& submitter = thread_of(thread);
  submitter.submitting = commands_[what.id] = count_of(timeline_.commands);
  timeline_.commands.push_back({what.kind,
                                text_of(std::string(what.label)),
                                place_of(what.origin),
                                what.queue,
                                submitter.index,
                                {submitter.wait.time.begin_ns, platform_->now()}});
  declared_.push_back({what.id,
                       {command.accesses.begin(), command.accesses.end()},
                       {command.after.begin(), command.after.end()}});
}

void Recorder::started(CommandId command) {
  if (index_of(command) < operation_mark) return ForwardingObserver::started(command);
  began_ns_[command] = platform_->now();
  ForwardingObserver::started(commands_of_operations_[index_of(command) - operation_mark]);
}

void Recorder::started_on_host(ThreadId thread, CommandId command) {
  ForwardingObserver::started_on_host(thread, command);
  const std::scoped_lock lock(mutex_);
  const std::uint32_t index = command_of(command);
  if (index == Timeline::none) return;
  timeline_.commands[index].runner = thread_of(thread).index;
  if (timeline_.commands[index].kind == rules::CommandKind::host_task) thread_of(thread).host_task = index;
  began_ns_[command] = platform_->now();
}

void Recorder::finished(CommandId command) {
  std::unique_lock lock(mutex_);
  if (const auto began = began_ns_.extract(command)) {
    const rules::Interval time{began.mapped(), platform_->now()};
    if (index_of(command) >= operation_mark) {
      timeline_.operations[index_of(command) - operation_mark].execution = time;
      command = commands_of_operations_[index_of(command) - operation_mark];
    } else {
      timeline_.commands[command_of(command)].execution = time;
    }
  }
  lock.unlock();
  ForwardingObserver::finished(command);
}

void Recorder::blocked(ThreadId thread, const Wait& wait) {
  ForwardingObserver::blocked(thread, wait);
  const std::scoped_lock lock(mutex_);
  Thread& waiter = thread_of(thread);
  const bool names_a_command = wait.kind != Wait::Kind::queue && wait.kind != Wait::Kind::buffer;
  const std::uint32_t object =
      names_a_command ? command_of(CommandId{wait.object}) : static_cast<std::uint32_t>(wait.object);
  waiter.awaited = wait.object;
  waiter.wait = {wait.kind,         waiter.index, object, place_of(wait.origin), count_of(timeline_.commands),
                 {platform_->now()}};
  waiter.submitting = Timeline::none;
}

void Recorder::unblocked(ThreadId thread) {
  ForwardingObserver::unblocked(thread);
  const std::scoped_lock lock(mutex_);
  Thread& waiter = thread_of(thread);
  waiter.wait.time.end_ns = platform_->now();
  if (waiter.submitting != Timeline::none)
    timeline_.commands[waiter.submitting].submission = waiter.wait.time;
  if (is_meant_to_block(waiter.wait.kind) && has_room()) timeline_.waits.push_back(waiter.wait);
}

void Recorder::signalled(std::uint64_t object) {
  ForwardingObserver::signalled(object);
  const std::scoped_lock lock(mutex_);
  const Thread& self = thread_of(platform_->current_thread());
  for (auto& [id, other] : threads_) {
    if (is_programs_own(other.wait.kind) && other.awaited == object)
      other.wait.waker = {self.index, self.host_task, platform_->now()};
  }
}

void Recorder::named(Named kind, std::uint64_t id, std::string_view name) {
  ForwardingObserver::named(kind, id, name);
  const std::scoped_lock lock(mutex_);
  if (kind == Named::thread) timeline_.threads[thread_of(ThreadId{id}).index] = name;
  if (kind == Named::queue) timeline_.queues.at(id) = name;
}

/// Until then, a wait to destroy a buffer names the buffer.
void Recorder::find_last_users() {
  std::map<BufferId, std::uint32_t> last_users;
  const auto end_of = [&](std::uint32_t command) {
    return timeline_.commands[command].execution.value_or(rules::Interval{0, INT64_MAX}).end_ns;
  };
  for (std::uint32_t command = 0; command < count_of(declared_); ++command) {
    for (const Access& access : declared_[command].accesses) {
      std::uint32_t& last = last_users.try_emplace(access.buffer, command).first->second;
      if (end_of(command) >= end_of(last)) last = command;
    }
  }
  for (Timeline::Blocking& wait : timeline_.waits) {
    if (wait.kind != Wait::Kind::buffer) continue;
    const auto found = last_users.find(BufferId{wait.object});
    wait.object = found != last_users.end() ? found->second : Timeline::none;
  }
}

void Recorder::end() {
  if (!has_room())
    throw InputError(
        "the run is too long to record: the limits are 1,000,000 commands and 10,000,000 calls and waits");
  std::vector<Timeline::Command>& commands = timeline_.commands;
  for (std::uint32_t index = 0; index < count_of(timeline_.operations); ++index) {
    const Timeline::Operation& operation = timeline_.operations[index];
    if (operation.command == Timeline::none || !operation.execution) continue;
    commands[operation.command].operation = index;
    commands[operation.command].execution = operation.execution;
  }
  find_last_users();
  for (std::size_t index = 0; index < commands.size(); ++index) {
    Timeline::Command& command = commands[index];
    const auto& [id, accesses, after] = declared_[index];
    ordering_.submit({.id = id, .queue = command.queue, .kind = command.kind}, accesses, after);
    if (const auto pending = ordering_.pending().find(id); pending != ordering_.pending().end()) {
      for (const CommandId earlier : pending->second.must_follow)
        command.follows.push_back(command_of(earlier));
    }
    if (command.kind != rules::CommandKind::barrier) continue;
    std::optional<Nanoseconds> end_ns = command.submission.begin_ns;
    for (const std::uint32_t earlier : command.follows) {
      const auto& execution = commands[earlier].execution;
      end_ns = end_ns && execution ? std::optional(std::max(*end_ns, execution->end_ns)) : std::nullopt;
    }
    if (end_ns) command.execution = {*end_ns, *end_ns};
  }
}

}  // namespace dagwright
