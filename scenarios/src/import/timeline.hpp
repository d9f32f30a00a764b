#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "trace.hpp"

namespace dagwright::scenarios::importing {

/// A place in the one order of all that the host did. A step of the scenario only ever waits for something
/// earlier in this order, which is why it cannot deadlock.
struct Moment {
  Nanoseconds time_ns = 0;
  std::int64_t rank = 0;  ///< Orders those that the profiler's clock cannot tell apart.

  Moment just_before() const { return {time_ns, rank - 1}; }
  Moment just_after() const { return {time_ns, rank + 1}; }
  auto operator<=>(const Moment&) const = default;  // NOLINT(modernize-use-nullptr): it has no pointer.
};

/// A position in `Timeline::commands`.
using CommandIndex = std::uint32_t;

/// A device operation, with who submitted it and when.
struct TimedCommand {
  const TracedOperation* traced = nullptr;
  Interval on_device;  ///< Less any overlap with its predecessor, which a stream cannot reproduce.
  std::uint32_t stream = 0;
  std::uint32_t thread = 0;
  Moment submitted;
  const TracedCall* call = nullptr;
  std::uint32_t commands_of_call = 0;
  bool before_recording = false;
  std::optional<CommandIndex> predecessor;
  std::vector<CommandIndex> after;  ///< On other streams.

  bool has_own_call() const { return commands_of_call == 1 && call->kind != CallKind::graph_launch; }
};

/// A trace in order, with its streams, devices and submitting threads numbered from 0.
struct Timeline {
  struct Stream {
    StreamKey key;
    std::uint32_t device = 0;
    std::vector<CommandIndex> commands;
  };

  struct Thread {
    std::int64_t process = 0;
    std::vector<const TracedCall*> calls;
  };

  /// Sorts the trace's records, and goes on referring to them. Throws `InputError` beyond the format's
  /// limits.
  explicit Timeline(Trace& recorded);

  Moment start_of(const TracedCall& call) const;
  Moment end_of(const TracedCall& call) const { return {call.on_host.end_ns, start_of(call).rank + 1}; }
  /// The last call with that number to begin by then, or else the first after.
  const TracedCall* find_call(Trace::CallKey key, Nanoseconds by_ns) const;
  /// None if the stream did no work. Records of synchronisations may name another device than the stream's.
  std::optional<std::uint32_t> find_stream(const StreamKey& key) const;

  /// The stream's last command submitted before that moment and, if a time is given, complete by then.
  std::optional<CommandIndex> last_on(std::uint32_t stream, Moment before,
                                      Nanoseconds complete_by_ns = INT64_MAX) const;
  /// Whether the command was the last that its stream had been given at that moment.
  bool is_tail(CommandIndex command, Moment moment) const {
    return last_on(commands[command].stream, moment) == command;
  }
  /// How many commands the stream has been given and has not finished.
  std::size_t backlog_of(std::uint32_t stream, Moment moment) const;

  const Trace& trace;
  std::vector<TimedCommand> commands;  ///< In order of submission.
  std::vector<Stream> streams;         ///< In order of their keys.
  std::vector<Thread> threads;
  std::uint32_t devices = 0;
  Interval device_span;

 private:
  void index_calls();
  /// If over a quarter start before their calls, the clocks disagree, and all are moved until none does.
  void correct_skew(std::vector<TracedOperation>& operations) const;
  void make_commands();
  void place_on_host(std::span<TimedCommand> of_stream) const;
  void place_without_call(TimedCommand& command, const TimedCommand* predecessor) const;
  void number_threads();
  std::size_t count_on(std::uint32_t stream, Moment before, Nanoseconds complete_by_ns) const;

  std::vector<const TracedCall*> by_correlation_;
};

}  // namespace dagwright::scenarios::importing
