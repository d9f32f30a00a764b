#include "host_waits.hpp"

#include <algorithm>
#include <span>

#include "awaited.hpp"
#include "thresholds.hpp"

namespace dagwright::scenarios::importing {
namespace {

using Kind = HostWait::Kind;
using Calls = std::span<const TracedCall* const>;

constexpr std::size_t fewest_queries_in_a_poll = 6;
/// No driver runs out of room with fewer commands in a stream.
constexpr std::size_t shallowest_full_queue = 32;

bool is_long(const TracedCall& call) { return call.on_host.length_ns() > longest_plain_call_ns; }

bool synchronises(CallKind kind) {
  return kind == CallKind::device_sync || kind == CallKind::stream_sync || kind == CallKind::event_sync;
}

Interval extent_of(Calls calls) { return {calls.front()->on_host.begin_ns, calls.back()->on_host.end_ns}; }

/// The queries that keep a steady beat for a while, without the few strays before and after. Empty if none
/// do.
Calls steady_part_of(Calls queries) {
  if (queries.size() < fewest_queries_in_a_poll) return {};
  std::vector<Nanoseconds> pauses_ns;
  for (std::size_t next = 1; next < queries.size(); ++next)
    pauses_ns.push_back(queries[next]->on_host.begin_ns - queries[next - 1]->on_host.begin_ns);
  std::vector<Nanoseconds> sorted_ns = pauses_ns;
  std::ranges::sort(sorted_ns);
  const Nanoseconds longest_beat_ns = 8 * sorted_ns[sorted_ns.size() / 2] + clock_skew_ns;
  std::size_t first = 0;
  std::size_t last = pauses_ns.size();
  for (std::size_t stray = 0; stray < fewest_queries_in_a_poll / 2; ++stray) {
    if (pauses_ns[stray] > longest_beat_ns) first = stray + 1;
    if (pauses_ns[pauses_ns.size() - 1 - stray] > longest_beat_ns) last = pauses_ns.size() - 1 - stray;
  }
  if (first + fewest_queries_in_a_poll > last + 1) return {};
  const Calls steady = queries.subspan(first, last + 1 - first);
  Nanoseconds on_beat_ns = 0;
  for (std::size_t pause = first; pause < last; ++pause)
    on_beat_ns += std::min(pauses_ns[pause], longest_beat_ns);
  return on_beat_ns > std::max(longest_plain_call_ns, extent_of(steady).length_ns() / 2) ? steady : Calls{};
}

class ThreadReader {
 public:
  ThreadReader(const Timeline& timeline, std::uint32_t thread, std::span<const CommandIndex> commands,
               const std::vector<std::optional<CommandIndex>>& command_of_call, std::vector<HostWait>& waits)
      : timeline_(timeline),
        thread_(thread),
        unsubmitted_(commands),
        current_stream_(timeline.commands[commands.front()].stream),
        command_of_call_(command_of_call),
        waits_(waits) {}

  void read() {
    const TracedCall* outer = nullptr;
    for (const TracedCall* const call : timeline_.threads[thread_].calls) {
      const std::optional<CommandIndex> command = command_of_call_[call - timeline_.trace.calls.data()];
      // A profiler that follows both interfaces shows the runtime's calls again as the driver's.
      if (!call->in_driver_api) outer = call;
      if (call->in_driver_api && !command && outer != nullptr &&
          call->on_host.begin_ns < outer->on_host.end_ns)
        continue;
      pass_submissions(timeline_.start_of(*call));
      if (call->kind == CallKind::query) {
        queries_.push_back(call);
      } else if (synchronises(call->kind) || call->kind == CallKind::free) {
        end_queries();
        add(call->kind == CallKind::free ? Kind::blocked_call : Kind::synchronise, timeline_.end_of(*call),
            call->on_host, awaited_by(timeline_, *call, current_stream_));
      } else if (command && blocks_its_caller(timeline_.commands[*command])) {
        add(Kind::blocked_call,
            std::max(timeline_.end_of(*call), timeline_.commands[*command].submitted.just_after()),
            call->on_host, {*command});
      } else if (is_long(*call)) {
        explain_long_call(*call, command ? timeline_.commands[*command].stream : current_stream_);
      }
    }
    end_queries();
  }

 private:
  void pass_submissions(Moment until) {
    while (!unsubmitted_.empty() && timeline_.commands[unsubmitted_.front()].submitted < until) {
      end_queries();
      current_stream_ = timeline_.commands[unsubmitted_.front()].stream;
      unsubmitted_ = unsubmitted_.subspan(1);
    }
  }

  void add(Kind kind, Moment moment, Interval on_host, std::vector<CommandIndex> awaited) {
    waits_.push_back({kind, moment, thread_, on_host, std::move(awaited)});
  }

  /// Loading a module, for one, waits for the device before it does its own work.
  void explain_long_call(const TracedCall& call, std::uint32_t stream) {
    const Moment start = timeline_.start_of(call);
    const std::optional<CommandIndex> tail = timeline_.last_on(stream, start.just_before());
    if (!tail) return;
    const Nanoseconds drained_ns = timeline_.commands[*tail].on_device.end_ns;
    if (drained_ns - start.time_ns <= longest_plain_call_ns) return;
    if (drained_ns <= call.on_host.end_ns + clock_skew_ns) {
      add(Kind::blocked_call, start.just_before(), call.on_host, {*tail});
    } else if (timeline_.backlog_of(stream, start) >= shallowest_full_queue) {
      add(Kind::full_queue, start.just_before(), call.on_host, {});
    }
  }

  /// Steady queries that stop as soon as a command finishes were waiting for it.
  void end_queries() {
    if (queries_.empty()) return;
    const Calls steady = steady_part_of(queries_);
    std::optional<CommandIndex> polled;
    for (const Nanoseconds skew_ns : {Nanoseconds{0}, longest_plain_gap_ns}) {
      if (polled || steady.empty()) break;
      const Interval last_two = extent_of(steady.last(2));
      polled = last_to_finish(timeline_, steady.front()->process, timeline_.start_of(*steady.front()),
                              {last_two.begin_ns - skew_ns, last_two.end_ns + skew_ns});
    }
    // Among many short commands, one is bound to finish during any burst of queries.
    if (polled && extent_of(steady).length_ns() < longest_plain_latency_ns &&
        !timeline_.is_tail(*polled, timeline_.start_of(*steady.front())))
      polled.reset();
    if (polled) {
      add(Kind::poll, timeline_.end_of(*steady.back()), extent_of(steady), {*polled});
    } else {
      add(Kind::queries, timeline_.end_of(*queries_.back()), extent_of(queries_), {});
      waits_.back().queries = queries_.size();
    }
    queries_.clear();
  }

  const Timeline& timeline_;
  std::uint32_t thread_;
  std::span<const CommandIndex> unsubmitted_;
  std::uint32_t current_stream_;
  const std::vector<std::optional<CommandIndex>>& command_of_call_;
  std::vector<HostWait>& waits_;
  std::vector<const TracedCall*> queries_;  ///< Since the last submission or wait.
};

}  // namespace

bool blocks_its_caller(const TimedCommand& command) {
  const TracedOperation& copy = *command.traced;
  if (copy.kind != OperationKind::copy || command.call == nullptr ||
      command.call->kind == CallKind::graph_launch)
    return false;
  const Nanoseconds returned_ns = command.call->on_host.end_ns;
  if (returned_ns + clock_skew_ns >= copy.on_device.end_ns)
    return copy.to == MemoryKind::pageable || command.call->kind == CallKind::synchronous_copy ||
           is_long(*command.call) || (copy.is_pageable() && returned_ns >= copy.on_device.end_ns);
  // A large copy from pageable memory returns once its last part is staged.
  return copy.is_pageable() && is_long(*command.call) && returned_ns > copy.on_device.begin_ns;
}

std::vector<HostWait> find_host_waits(const Timeline& timeline) {
  std::vector<std::vector<CommandIndex>> of_thread(timeline.threads.size());
  std::vector<std::optional<CommandIndex>> command_of_call(timeline.trace.calls.size());
  for (CommandIndex index = 0; index < timeline.commands.size(); ++index) {
    const TimedCommand& command = timeline.commands[index];
    of_thread[command.thread].push_back(index);
    if (command.call != nullptr) command_of_call[command.call - timeline.trace.calls.data()] = index;
  }
  std::vector<HostWait> waits;
  for (std::uint32_t thread = 0; thread < of_thread.size(); ++thread)
    ThreadReader(timeline, thread, of_thread[thread], command_of_call, waits).read();
  std::ranges::stable_sort(
      waits, [](const HostWait& one, const HostWait& other) { return one.moment < other.moment; });
  return waits;
}

}  // namespace dagwright::scenarios::importing
