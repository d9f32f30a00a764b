#include "edges.hpp"

#include <algorithm>
#include <map>

#include "thresholds.hpp"

namespace dagwright::scenarios::importing {
namespace {

/// For each stream, the last of its commands that something follows.
using Frontier = std::map<std::uint32_t, CommandIndex>;

void merge(Frontier& into, const Frontier& from) {
  for (const auto& [stream, command] : from) into[stream] = std::max(into[stream], command);
}

/// Plays the recorded event records and stream waits in the host's order. An event also stands for the waits
/// that its stream has been given, so an edge may pass through a stream that does no work.
class RecordedEdges {
 public:
  explicit RecordedEdges(Timeline& timeline) : timeline_(timeline) {
    for (const TracedCall& call : timeline.trace.calls) {
      if (call.kind != CallKind::stream_wait) continue;
      const TracedSync* const sync = timeline.trace.sync_of(call);
      const TracedCall* const record =
          sync != nullptr && sync->stream && sync->event
              ? timeline.find_call({call.process, sync->event->correlation}, call.on_host.begin_ns)
              : nullptr;
      if (record == nullptr || record >= &call) {
        has_unrecorded_waits_ = true;
        continue;
      }
      uses_[record] = {own_key(sync->event->stream), nullptr};
      uses_[&call] = {own_key(*sync->stream), record};
    }
  }

  /// Whether the trace has stream waits, and says of every one what it was for.
  bool are_complete() const { return !uses_.empty() && !has_unrecorded_waits_; }

  std::size_t add() {
    std::size_t added = 0;
    auto use = uses_.begin();
    for (TimedCommand& command : timeline_.commands) {
      for (; use != uses_.end() && timeline_.start_of(*use->first) < command.submitted; ++use)
        play(*use->first, use->second);
      const auto waits = waits_.extract(command.traced->stream);
      if (waits.empty()) continue;
      for (const auto& [stream, producer] : waits.mapped()) {
        if (stream != command.stream) command.after.push_back(producer);
      }
      added += command.after.size();
    }
    return added;
  }

 private:
  struct Use {
    StreamKey stream;
    const TracedCall* awaited_record;  ///< Null if this is the record.
  };

  StreamKey own_key(const StreamKey& key) const {
    const std::optional<std::uint32_t> stream = timeline_.find_stream(key);
    return stream ? timeline_.streams[*stream].key : StreamKey{key.process, key.id};
  }

  void play(const TracedCall& call, const Use& use) {
    if (use.awaited_record != nullptr) return merge(waits_[use.stream], events_[use.awaited_record]);
    Frontier& event = events_[&call] = waits_[use.stream];
    const std::optional<std::uint32_t> stream = timeline_.find_stream(use.stream);
    if (const auto last = stream ? timeline_.last_on(*stream, timeline_.start_of(call)) : std::nullopt)
      event[*stream] = *last;
  }

  Timeline& timeline_;
  std::map<const TracedCall*, Use> uses_;  ///< Calls lie in order of time.
  std::map<const TracedCall*, Frontier> events_;
  std::map<StreamKey, Frontier> waits_;  ///< Those given since the stream's last command.
  bool has_unrecorded_waits_ = false;
};

/// When nothing that is known to hold the command back did so any longer.
Nanoseconds known_ready_ns(const Timeline& timeline, const TimedCommand& command) {
  Nanoseconds ready_ns = std::max(command.submitted.time_ns, timeline.device_span.begin_ns);
  // A copy may run while its call waits for it.
  if (command.has_own_call() && command.call->on_host.end_ns < command.on_device.begin_ns)
    ready_ns = std::max(ready_ns, command.call->on_host.end_ns);
  if (command.predecessor)
    ready_ns = std::max(ready_ns, timeline.commands[*command.predecessor].on_device.end_ns);
  for (const CommandIndex producer : command.after)
    ready_ns = std::max(ready_ns, timeline.commands[producer].on_device.end_ns);
  return ready_ns;
}

/// A command that started late was waiting for whatever finished last in the meantime, provided that this
/// finished just before, or was the last that its stream had been given, as an awaited command usually is.
std::optional<CommandIndex> likely_producer(const Timeline& timeline, CommandIndex index) {
  constexpr Nanoseconds rounding_ns = 1'000;
  const TimedCommand& command = timeline.commands[index];
  const Nanoseconds begin_ns = command.on_device.begin_ns;
  Nanoseconds latest_ns = known_ready_ns(timeline, command) + clock_skew_ns;
  std::optional<CommandIndex> producer;
  for (std::uint32_t stream = 0; stream < timeline.streams.size() && latest_ns < begin_ns; ++stream) {
    if (stream == command.stream || timeline.streams[stream].key.process != command.traced->stream.process)
      continue;
    const Moment by = command.submitted.just_after();
    const std::optional<CommandIndex> candidate = timeline.last_on(stream, by, begin_ns + rounding_ns);
    if (!candidate || *candidate > index) continue;
    const Nanoseconds end_ns = timeline.commands[*candidate].on_device.end_ns;
    if (end_ns <= latest_ns) continue;
    if (begin_ns - end_ns > longest_plain_gap_ns && !timeline.is_tail(*candidate, by)) continue;
    producer = candidate;
    latest_ns = end_ns;
  }
  return producer;
}

}  // namespace

EdgeCounts add_cross_stream_edges(Timeline& timeline) {
  RecordedEdges recorded(timeline);
  EdgeCounts counts{recorded.add()};
  for (CommandIndex index = 0; index < timeline.commands.size(); ++index) {
    // No profiler records the edges within a graph, or those from before it started.
    if (recorded.are_complete() && timeline.commands[index].has_own_call()) continue;
    if (const std::optional<CommandIndex> producer = likely_producer(timeline, index)) {
      timeline.commands[index].after.push_back(*producer);
      ++counts.inferred;
    }
  }
  return counts;
}

}  // namespace dagwright::scenarios::importing
