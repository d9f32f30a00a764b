#include "awaited.hpp"

#include <algorithm>

#include "thresholds.hpp"

namespace dagwright::scenarios::importing {
namespace {

std::vector<CommandIndex> as_list(std::optional<CommandIndex> command) {
  return command ? std::vector{*command} : std::vector<CommandIndex>{};
}

/// None if the profiler did not record the call's arguments.
std::optional<std::vector<CommandIndex>> awaited_by_record(const Timeline& timeline, const TracedCall& call) {
  const TracedSync* const sync = timeline.trace.sync_of(call);
  if (sync == nullptr) return std::nullopt;
  std::optional<std::uint32_t> stream;
  const TracedCall* up_to = nullptr;
  if (call.kind == CallKind::stream_sync && sync->stream) {
    stream = timeline.find_stream(*sync->stream);
    up_to = &call;
  } else if (call.kind == CallKind::event_sync && sync->event) {
    stream = timeline.find_stream(sync->event->stream);
    up_to = timeline.find_call({call.process, sync->event->correlation}, call.on_host.begin_ns);
  }
  // A stream that does no work may still wait for others, which the time stamps show.
  if (!stream || up_to == nullptr || up_to > &call) return std::nullopt;
  return as_list(timeline.last_on(*stream, timeline.start_of(*up_to)));
}

/// The last command of each of the process's streams that had drained when the call returned.
std::vector<CommandIndex> drained_tails(const Timeline& timeline, const TracedCall& call) {
  // Clocks drift, and a call that blocked for long cannot have been waiting for nothing.
  const Nanoseconds drift_ns = call.kind == CallKind::free ? 0 : call.on_host.length_ns() / 10;
  std::vector<CommandIndex> tails;
  for (std::uint32_t stream = 0; stream < timeline.streams.size(); ++stream) {
    if (timeline.streams[stream].key.process != call.process) continue;
    const std::optional<CommandIndex> tail = timeline.last_on(stream, timeline.start_of(call));
    if (tail && timeline.commands[*tail].on_device.end_ns <= call.on_host.end_ns + clock_skew_ns + drift_ns)
      tails.push_back(*tail);
  }
  return tails;
}

std::vector<CommandIndex> awaited_by_draining(const Timeline& timeline, const TracedCall& call,
                                              std::uint32_t current_stream) {
  std::vector<CommandIndex> tails = drained_tails(timeline, call);
  const auto end_of = [&](CommandIndex tail) { return timeline.commands[tail].on_device.end_ns; };
  const auto distance_of = [&](CommandIndex tail) { return std::abs(call.on_host.end_ns - end_of(tail)); };
  const auto nearest = std::ranges::min_element(
      tails, [&](CommandIndex one, CommandIndex other) { return distance_of(one) < distance_of(other); });
  const bool blocked = nearest != tails.end() && end_of(*nearest) > call.on_host.begin_ns;
  const std::uint32_t chosen = blocked ? timeline.commands[*nearest].stream : current_stream;
  std::erase_if(tails, [&](CommandIndex tail) {
    const std::uint32_t stream = timeline.commands[tail].stream;
    return call.kind == CallKind::stream_sync
               ? stream != chosen
               : timeline.streams[stream].device != timeline.streams[chosen].device;
  });
  return tails;
}

std::vector<CommandIndex> awaited_directly(const Timeline& timeline, const TracedCall& call,
                                           std::uint32_t current_stream) {
  if (std::optional<std::vector<CommandIndex>> recorded = awaited_by_record(timeline, call))
    return std::move(*recorded);
  if (call.kind != CallKind::event_sync) return awaited_by_draining(timeline, call, current_stream);
  const Moment start = timeline.start_of(call);
  for (const Nanoseconds skew_ns : {Nanoseconds{0}, clock_skew_ns + call.on_host.length_ns() / 10}) {
    if (const auto last =
            last_to_finish(timeline, call.process, start, {start.time_ns, call.on_host.end_ns + skew_ns}))
      return {*last};
  }
  return as_list(timeline.last_on(current_stream, start, call.on_host.end_ns));
}

/// A stream also waits for the events that it was told to, even if no command of its own follows them. That
/// shows as a call that went on waiting until some other stream's command had finished.
std::optional<CommandIndex> awaited_through_stream(const Timeline& timeline, const TracedCall& call,
                                                   const std::vector<CommandIndex>& direct) {
  Nanoseconds explained_ns = call.on_host.begin_ns;
  for (const CommandIndex command : direct)
    explained_ns = std::max(explained_ns, timeline.commands[command].on_device.end_ns);
  const Moment start = timeline.start_of(call);
  const std::optional<CommandIndex> last =
      last_to_finish(timeline, call.process, start, {explained_ns + clock_skew_ns, call.on_host.end_ns});
  if (!last) return std::nullopt;
  const bool is_long_after = timeline.commands[*last].on_device.end_ns - explained_ns > longest_plain_gap_ns;
  return is_long_after || timeline.is_tail(*last, start) ? last : std::nullopt;
}

}  // namespace

std::vector<CommandIndex> awaited_by(const Timeline& timeline, const TracedCall& call,
                                     std::uint32_t current_stream) {
  std::vector<CommandIndex> awaited = awaited_directly(timeline, call, current_stream);
  if (call.kind == CallKind::free) return awaited;
  if (const auto command = awaited_through_stream(timeline, call, awaited)) awaited.push_back(*command);
  return awaited;
}

std::optional<CommandIndex> last_to_finish(const Timeline& timeline, std::int64_t process, Moment before,
                                           Interval window) {
  std::optional<CommandIndex> last;
  for (std::uint32_t stream = 0; stream < timeline.streams.size(); ++stream) {
    if (timeline.streams[stream].key.process != process) continue;
    const std::optional<CommandIndex> candidate = timeline.last_on(stream, before, window.end_ns);
    if (!candidate || timeline.commands[*candidate].on_device.end_ns <= window.begin_ns) continue;
    last = candidate;
    window.begin_ns = timeline.commands[*candidate].on_device.end_ns;
  }
  return last;
}

}  // namespace dagwright::scenarios::importing
