#include "timeline.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <tuple>

#include "dagwright/scenarios/scenario.hpp"
#include "dagwright/seams/driver.hpp"
#include "thresholds.hpp"

namespace dagwright::scenarios::importing {
namespace {

constexpr Moment before_any_call{-max_time_stamp_ns - 1, 0};

Trace::CallKey key_of(const TracedCall& call) { return {call.process, call.correlation}; }
Trace::CallKey key_of(const TracedOperation& operation) {
  return {operation.stream.process, operation.correlation};
}

void require_within(const Trace& trace, std::size_t count, std::size_t limit, const char* what) {
  if (count > limit)
    fail(trace.place, fmt::format("the trace uses {} {}, above the limit of {}", count, what, limit));
}

}  // namespace

Timeline::Timeline(Trace& recorded) : trace(recorded) {
  std::ranges::stable_sort(recorded.calls, [](const auto& one, const auto& other) {
    return std::tie(one.on_host.begin_ns, one.correlation, one.in_driver_api) <
           std::tie(other.on_host.begin_ns, other.correlation, other.in_driver_api);
  });
  std::ranges::stable_sort(recorded.operations, [](const auto& one, const auto& other) {
    return std::tie(one.stream, one.on_device.begin_ns, one.correlation) <
           std::tie(other.stream, other.on_device.begin_ns, other.correlation);
  });
  index_calls();
  correct_skew(recorded.operations);
  make_commands();
  std::ranges::stable_sort(commands, [](const auto& one, const auto& other) {
    return std::tie(one.submitted, one.on_device.begin_ns) <
           std::tie(other.submitted, other.on_device.begin_ns);
  });
  device_span = commands.front().on_device;
  for (CommandIndex index = 0; index < commands.size(); ++index) {
    TimedCommand& command = commands[index];
    std::vector<CommandIndex>& of_stream = streams[command.stream].commands;
    if (!of_stream.empty()) command.predecessor = of_stream.back();
    of_stream.push_back(index);
    device_span = {std::min(device_span.begin_ns, command.on_device.begin_ns),
                   std::max(device_span.end_ns, command.on_device.end_ns)};
  }
  number_threads();
}

void Timeline::index_calls() {
  for (const TracedCall& call : trace.calls) {
    if (call.correlation != no_correlation) by_correlation_.push_back(&call);
  }
  std::ranges::stable_sort(by_correlation_,
                           [](const auto* one, const auto* other) { return key_of(*one) < key_of(*other); });
}

void Timeline::correct_skew(std::vector<TracedOperation>& operations) const {
  std::size_t early = 0;
  Nanoseconds skew_ns = 0;
  for (const TracedOperation& operation : operations) {
    const TracedCall* const call = find_call(key_of(operation), operation.on_device.begin_ns);
    if (call == nullptr || call->on_host.begin_ns - operation.on_device.begin_ns <= clock_skew_ns) continue;
    ++early;
    skew_ns = std::max(skew_ns, call->on_host.begin_ns - operation.on_device.begin_ns);
  }
  if (4 * early <= operations.size()) return;
  for (TracedOperation& operation : operations)
    operation.on_device = {operation.on_device.begin_ns + skew_ns, operation.on_device.end_ns + skew_ns};
}

void Timeline::make_commands() {
  std::map<std::int64_t, std::uint32_t> device_numbers;
  std::vector<std::uint32_t> commands_of_call(trace.calls.size());
  commands.reserve(trace.operations.size());
  for (const TracedOperation& operation : trace.operations) {
    if (streams.empty() || streams.back().key != operation.stream) streams.push_back({operation.stream});
    device_numbers.emplace(operation.stream.device, 0);
    TimedCommand& command = commands.emplace_back();
    command.traced = &operation;
    command.on_device = operation.on_device;
    command.stream = static_cast<std::uint32_t>(streams.size() - 1);
    command.call = find_call(key_of(operation), operation.on_device.begin_ns);
    if (command.call != nullptr) ++commands_of_call[command.call - trace.calls.data()];
  }
  require_within(trace, device_numbers.size(), max_devices, "devices");
  require_within(trace, streams.size(), max_queues, "streams");
  for (auto& [device, number] : device_numbers) number = devices++;
  for (Stream& stream : streams) stream.device = device_numbers[stream.key.device];
  for (TimedCommand& command : commands) {
    if (command.call != nullptr)
      command.commands_of_call = commands_of_call[command.call - trace.calls.data()];
  }
  for (auto first = commands.begin(); first != commands.end();) {
    const auto last = std::find_if(
        first, commands.end(), [&](const TimedCommand& command) { return command.stream != first->stream; });
    place_on_host({first, last});
    first = last;
  }
}

/// A stream runs its commands in the order in which it got them, whatever the calls' time stamps suggest.
void Timeline::place_on_host(std::span<TimedCommand> of_stream) const {
  const TimedCommand* predecessor = nullptr;
  for (TimedCommand& command : of_stream) {
    if (command.call != nullptr) {
      command.submitted = start_of(*command.call);
    } else {
      place_without_call(command, predecessor);
    }
    if (predecessor != nullptr) {
      command.submitted = std::max(command.submitted, predecessor->submitted);
      command.on_device = {std::max(command.on_device.begin_ns, predecessor->on_device.end_ns),
                           std::max(command.on_device.end_ns, predecessor->on_device.end_ns)};
    }
    predecessor = &command;
  }
}

/// Its call came before recording began, or went through an interface that the profiler did not follow.
void Timeline::place_without_call(TimedCommand& command, const TimedCommand* predecessor) const {
  const Trace::CallKey key = key_of(*command.traced);
  const auto later = std::ranges::partition_point(
      by_correlation_, [&](const TracedCall* call) { return key_of(*call) < key; });
  const bool follows_a_call = later != by_correlation_.begin() && (*std::prev(later))->process == key.first;
  command.before_recording = !follows_a_call && (predecessor == nullptr || predecessor->before_recording);
  const Moment ran{command.on_device.begin_ns, 0};
  if (command.before_recording) {
    command.submitted = before_any_call;
  } else if (follows_a_call && later != by_correlation_.end() && (*later)->process == key.first) {
    command.submitted = std::min(ran, start_of(**later).just_before().just_before());
  } else if (predecessor != nullptr && ran.time_ns - predecessor->on_device.end_ns < clock_skew_ns) {
    command.submitted = predecessor->submitted;
  } else {
    command.submitted = ran;
  }
}

/// A command with no call goes to its stream's latest submitter, or else its first, or else its process's.
void Timeline::number_threads() {
  std::map<std::int64_t, std::int64_t> of_process;
  std::map<std::uint32_t, std::int64_t> of_stream;
  for (const TimedCommand& command : commands) {
    if (command.call == nullptr) continue;
    of_process.emplace(command.call->process, command.call->thread);
    of_stream.emplace(command.stream, command.call->thread);
  }
  for (const TracedCall& call : trace.calls) of_process.try_emplace(call.process, call.thread);

  std::map<std::pair<std::int64_t, std::int64_t>, std::uint32_t> numbers;
  for (TimedCommand& command : commands) {
    const std::int64_t process = command.traced->stream.process;
    std::int64_t& thread = of_stream.try_emplace(command.stream, of_process[process]).first->second;
    if (command.call != nullptr) thread = command.call->thread;
    const auto [number, is_new] = numbers.try_emplace({process, thread}, threads.size());
    if (is_new) threads.push_back({process});
    command.thread = number->second;
  }
  require_within(trace, threads.size(), max_threads, "submitting threads");
  for (const TracedCall& call : trace.calls) {
    if (const auto number = numbers.find({call.process, call.thread}); number != numbers.end())
      threads[number->second].calls.push_back(&call);
  }
}

Moment Timeline::start_of(const TracedCall& call) const {
  constexpr std::int64_t ranks_per_call = 4;
  return {call.on_host.begin_ns, ranks_per_call * (&call - trace.calls.data() + 1)};
}

const TracedCall* Timeline::find_call(Trace::CallKey key, Nanoseconds by_ns) const {
  const auto later = std::ranges::partition_point(by_correlation_, [&](const auto* call) {
    return std::pair(key_of(*call), call->on_host.begin_ns) <= std::pair(key, by_ns);
  });
  if (later != by_correlation_.begin() && key_of(**std::prev(later)) == key) return *std::prev(later);
  return later != by_correlation_.end() && key_of(**later) == key ? *later : nullptr;
}

std::optional<std::uint32_t> Timeline::find_stream(const StreamKey& key) const {
  for (const std::int64_t device : {key.device, std::int64_t{INT64_MIN}}) {
    const auto found = std::ranges::partition_point(
        streams, [&](const Stream& stream) { return stream.key < StreamKey{key.process, key.id, device}; });
    if (found != streams.end() && found->key.process == key.process && found->key.id == key.id)
      return static_cast<std::uint32_t>(found - streams.begin());
  }
  return std::nullopt;
}

std::size_t Timeline::count_on(std::uint32_t stream, Moment before, Nanoseconds complete_by_ns) const {
  const std::vector<CommandIndex>& of_stream = streams[stream].commands;
  const auto last = std::ranges::partition_point(of_stream, [&](CommandIndex index) {
    return commands[index].submitted < before && commands[index].on_device.end_ns <= complete_by_ns;
  });
  return static_cast<std::size_t>(last - of_stream.begin());
}

std::optional<CommandIndex> Timeline::last_on(std::uint32_t stream, Moment before,
                                              Nanoseconds complete_by_ns) const {
  const std::size_t count = count_on(stream, before, complete_by_ns);
  return count == 0 ? std::nullopt : std::optional(streams[stream].commands[count - 1]);
}

std::size_t Timeline::backlog_of(std::uint32_t stream, Moment moment) const {
  return count_on(stream, moment, INT64_MAX) - count_on(stream, moment, moment.time_ns);
}

}  // namespace dagwright::scenarios::importing
