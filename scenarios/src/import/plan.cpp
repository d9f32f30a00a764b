#include "plan.hpp"

#include <algorithm>
#include <map>
#include <unordered_set>
#include <utility>

#include "thresholds.hpp"

namespace dagwright::scenarios::importing {
namespace {

using Kind = PlannedStep::Kind;

/// All times here are those of the replay, on the trace's clock.
class Planner {
 public:
  Planner(const Timeline& timeline, const Costs& costs)
      : timeline_(timeline),
        costs_(costs),
        plan_(timeline.threads.size()),
        threads_(timeline.threads.size()),
        streams_(timeline.streams.size()),
        commands_(timeline.commands.size()),
        launched_(timeline.trace.kernel_names.size()) {
    const TimedCommand& first = timeline.commands.front();
    const Nanoseconds lead_ns =
        costs.call_ns(first.traced->kind) + costs.launch_latency.value + costs.dispatch.value;
    for (Thread& thread : threads_) thread.now_ns = timeline.device_span.begin_ns - lead_ns;
    for (const TimedCommand& command : timeline.commands) {
      for (const CommandIndex producer : command.after) commands_[producer].is_awaited = true;
    }
  }

  Plan plan(std::span<const HostWait> waits) {
    for (const HostWait& wait : waits) {
      for (const CommandIndex command : wait.awaited) commands_[command].is_awaited = true;
    }
    auto wait = waits.begin();
    for (CommandIndex command = 0; command < commands_.size(); ++command) {
      for (; wait != waits.end() && wait->moment <= timeline_.commands[command].submitted; ++wait)
        attend(*wait);
      submit(command);
    }
    // What the host did once the device had finished would only lengthen the run.
    for (; wait != waits.end(); ++wait) {
      if (wait->on_host.begin_ns <= timeline_.device_span.end_ns) attend(*wait);
    }
    return std::move(plan_);
  }

 private:
  struct Thread {
    Nanoseconds now_ns = 0;
    Nanoseconds work_ns = 0;  ///< Done since the last step, and to be written before the next.
    Nanoseconds last_woken_ns = INT64_MIN;
    std::optional<CommandIndex> last_submitted;
    std::unordered_set<CommandIndex> received;
    std::map<std::uint32_t, CommandIndex> awaited_on_stream;
  };

  /// Only a kernel has a time, so a stream's latest carries the stalls of the copies and fills behind it,
  /// unless that would also hold up something that waits for it.
  struct Carrier {
    std::uint32_t thread;
    std::size_t step;
    Nanoseconds packed_end_ns;  ///< When the stream would end if they followed it with no gap.
  };

  struct Stream {
    std::optional<CommandIndex> tail;
    Nanoseconds lead_ns = 0;  ///< How early the present run of commands began, which is no stall.
    std::optional<Carrier> carrier;
  };

  struct Command {
    Nanoseconds end_ns = 0;
    bool is_awaited = false;
    bool has_event = false;
  };

  void work_until(std::uint32_t thread, Nanoseconds time_ns) {
    Thread& state = threads_[thread];
    if (time_ns <= state.now_ns) return;
    state.work_ns += time_ns - std::exchange(state.now_ns, time_ns);
  }

  PlannedStep& add(std::uint32_t thread, Kind kind, CommandIndex command) {
    return plan_[thread].emplace_back(
        PlannedStep{kind, command, {.work_ns = std::exchange(threads_[thread].work_ns, 0)}});
  }

  void record_event(CommandIndex command) {
    if (!std::exchange(commands_[command].has_event, true))
      threads_[timeline_.commands[command].thread].now_ns += costs_.event_record.value;
  }

  /// Lets the thread know of another's command. If it was silent for long meanwhile, as a thread is during
  /// the backward pass, it was waiting for that other thread, not working.
  void hand_over(CommandIndex command, std::uint32_t thread, Nanoseconds needed_ns) {
    const std::uint32_t owner = timeline_.commands[command].thread;
    Thread& receiver = threads_[thread];
    if (owner == thread || !receiver.received.insert(command).second) return;
    const Thread& sender = threads_[owner];
    const bool slept = sender.now_ns - receiver.now_ns > longest_plain_latency_ns;
    if (!slept && sender.last_woken_ns <= receiver.now_ns) work_until(thread, needed_ns);
    add(owner, Kind::send, command).other_thread = thread;
    add(thread, Kind::receive, command).other_thread = owner;
    receiver.now_ns = std::max(receiver.now_ns, sender.now_ns);
  }

  void submit(CommandIndex index) {
    const TimedCommand& command = timeline_.commands[index];
    const std::uint32_t thread = command.thread;
    const Nanoseconds called_ns = command.submitted.time_ns;
    if (command.predecessor) hand_over(*command.predecessor, thread, called_ns);
    for (const CommandIndex producer : command.after) hand_over(producer, thread, called_ns);
    const auto [latest, is_first] = latest_of_process_.try_emplace(timeline_.threads[thread].process, index);
    if (plan_[thread].empty()) hand_over(latest->second, thread, called_ns);
    latest->second = index;

    if (index != 0) enter_call(index);
    if (command.traced->kind == OperationKind::kernel) launched_[command.traced->kernel] = true;
    for (const CommandIndex producer : command.after) {
      record_event(producer);
      threads_[thread].now_ns += costs_.stream_wait.value;
    }
    threads_[thread].now_ns += costs_.call_ns(command.traced->kind);
    threads_[thread].last_submitted = index;
    add(thread, Kind::submit, index);
    run_on_device(index);
  }

  /// Any time that the call took beyond its cost came before the command reached the device.
  void enter_call(CommandIndex index) {
    const TimedCommand& command = timeline_.commands[index];
    work_until(command.thread, command.submitted.time_ns);
    if (command.call == nullptr || blocks_its_caller(command)) return;
    const Nanoseconds sent_ns = std::min(command.call->on_host.end_ns, command.on_device.begin_ns) -
                                costs_.call_ns(command.traced->kind) * command.commands_of_call;
    Thread& thread = threads_[command.thread];
    if (command.traced->kind == OperationKind::kernel && !launched_[command.traced->kernel] &&
        sent_ns - thread.now_ns > longest_plain_call_ns) {
      plan_[command.thread].push_back({Kind::first_launch, index, {.work_ns = sent_ns - thread.now_ns}});
      thread.now_ns = sent_ns;
    }
    work_until(command.thread, sent_ns);
  }

  /// The small errors of the costs add up, but are made good only rarely where the trace shows no gap.
  Nanoseconds tolerance_ns(const TimedCommand& command) const {
    const bool follows_closely =
        command.predecessor &&
        command.on_device.begin_ns - timeline_.commands[*command.predecessor].on_device.end_ns <=
            longest_plain_gap_ns;
    return follows_closely ? longest_plain_latency_ns : longest_plain_gap_ns;
  }

  /// The command's step is the thread's last.
  void run_on_device(CommandIndex index) {
    const TimedCommand& command = timeline_.commands[index];
    Stream& stream = streams_[command.stream];
    const Nanoseconds arrived_ns = threads_[command.thread].now_ns + costs_.launch_latency.value;
    Nanoseconds ready_ns = stream.tail ? std::max(arrived_ns, commands_[*stream.tail].end_ns) : arrived_ns;
    for (const CommandIndex producer : command.after)
      ready_ns = std::max(ready_ns, commands_[producer].end_ns);
    Nanoseconds begin_ns = ready_ns + costs_.dispatch.value;

    writing::Amounts& amounts = plan_[command.thread].back().amounts;
    Nanoseconds& busy_until_ns =
        busy_until_ns_.try_emplace(timeline_.streams[command.stream].device, begin_ns).first->second;
    amounts.starved_ns = std::max<Nanoseconds>(0, arrived_ns - busy_until_ns);
    const bool is_kernel = command.traced->kind == OperationKind::kernel;
    if (is_kernel) {
      amounts.kernel_ns = command.on_device.length_ns() - costs_.block_overhead.value;
      stream.carrier = {command.thread, plan_[command.thread].size() - 1, ready_ns};
    }

    const Nanoseconds early_ns = command.on_device.begin_ns - begin_ns;
    if (ready_ns == arrived_ns)
      stream.lead_ns = early_ns <= longest_plain_latency_ns ? std::max<Nanoseconds>(0, early_ns) : 0;
    const Nanoseconds length_ns =
        is_kernel ? command.on_device.length_ns() : costs_.transfer_ns(*command.traced);
    if (std::optional<Carrier>& carrier = stream.carrier) {
      carrier->packed_end_ns += costs_.dispatch.value + length_ns;
      if (early_ns - stream.lead_ns > tolerance_ns(command)) {
        begin_ns = command.on_device.begin_ns - stream.lead_ns;
        plan_[carrier->thread][carrier->step].amounts.stall_ns +=
            begin_ns + length_ns - carrier->packed_end_ns;
        carrier->packed_end_ns = begin_ns + length_ns;
      }
      if (commands_[index].is_awaited) carrier.reset();
    }
    commands_[index].end_ns = begin_ns + length_ns;
    busy_until_ns = std::max(busy_until_ns, begin_ns + length_ns);
    stream.tail = index;
  }

  void attend(const HostWait& wait) {
    Thread& thread = threads_[wait.thread];
    if (wait.kind == HostWait::Kind::full_queue) {
      // The replay meets back-pressure of its own.
      work_until(wait.thread, wait.on_host.begin_ns);
      thread.now_ns = std::max(thread.now_ns, wait.on_host.end_ns);
    } else if (wait.kind == HostWait::Kind::queries) {
      if (thread.last_submitted) query(wait, *thread.last_submitted);
    } else {
      for (const CommandIndex command : wait.awaited) await(wait, command);
    }
  }

  /// A trace does not say what was asked about. The queries come before the work among which they were made,
  /// which keeps that in one step. Once the runtime knows that the command is complete, it asks no more.
  void query(const HostWait& wait, CommandIndex command) {
    Thread& thread = threads_[wait.thread];
    const auto queries = static_cast<std::int64_t>(wait.queries);
    record_event(command);
    add(wait.thread, Kind::query, command).amounts.queries = queries;
    thread.now_ns += std::clamp<Nanoseconds>(commands_[command].end_ns - thread.now_ns, 0,
                                             costs_.event_query.value * queries);
  }

  void await(const HostWait& wait, CommandIndex index) {
    const TimedCommand& command = timeline_.commands[index];
    Thread& thread = threads_[wait.thread];
    const auto [awaited, is_first] = thread.awaited_on_stream.try_emplace(command.stream, index);
    if (!is_first && awaited->second >= index) return;
    awaited->second = index;
    hand_over(index, wait.thread, wait.on_host.begin_ns);
    work_until(wait.thread, wait.on_host.begin_ns);
    const bool is_own_tail = command.thread == wait.thread && streams_[command.stream].tail == index;
    if (!is_own_tail) record_event(index);
    add(wait.thread,
        wait.kind == HostWait::Kind::poll ? Kind::poll
        : is_own_tail                     ? Kind::wait_for_stream
                                          : Kind::wait,
        index);
    thread.now_ns = std::max(thread.now_ns, commands_[index].end_ns + costs_.completion_latency.value) +
                    (wait.kind == HostWait::Kind::poll ? costs_.event_query : costs_.synchronize).value;
    thread.last_woken_ns = thread.now_ns;
  }

  const Timeline& timeline_;
  const Costs& costs_;
  Plan plan_;
  std::vector<Thread> threads_;
  std::vector<Stream> streams_;
  std::vector<Command> commands_;
  std::vector<bool> launched_;
  std::map<std::uint32_t, Nanoseconds> busy_until_ns_;  ///< By device.
  std::map<std::int64_t, CommandIndex> latest_of_process_;
};

}  // namespace

Plan plan_steps(const Timeline& timeline, std::span<const HostWait> waits, const Costs& costs) {
  return Planner(timeline, costs).plan(waits);
}

}  // namespace dagwright::scenarios::importing
