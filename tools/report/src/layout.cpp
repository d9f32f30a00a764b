#include "layout.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <queue>
#include <set>
#include <unordered_map>

#include "dagwright/report/analysis.hpp"

namespace dagwright::report {
namespace {

using rules::CommandKind;
using rules::Interval;
using rules::Timeline;
using Style = Layout::Style;

constexpr std::uint32_t none = Timeline::none;

void assign_rows(Layout::Track& track) {
  std::ranges::stable_sort(track.slices, [](const Layout::Slice& one, const Layout::Slice& other) {
    return std::pair(one.time.begin_ns, -one.time.end_ns) <
           std::pair(other.time.begin_ns, -other.time.end_ns);
  });
  using Taken = std::pair<Nanoseconds, std::uint32_t>;
  std::priority_queue<Taken, std::vector<Taken>, std::greater<>> taken;
  std::priority_queue<std::uint32_t, std::vector<std::uint32_t>, std::greater<>> free;
  for (Layout::Slice& slice : track.slices) {
    for (; !taken.empty() && taken.top().first <= slice.time.begin_ns; taken.pop())
      free.push(taken.top().second);
    if (free.empty()) free.push(static_cast<std::uint32_t>(taken.size()));
    slice.row = free.top();
    free.pop();
    taken.emplace(slice.time.end_ns, slice.row);
  }
}

/// With the queue, if only one uses the stream.
std::vector<std::string> stream_names(const Timeline& timeline) {
  std::vector<std::set<QueueId>> users(timeline.streams.size());
  for (const Timeline::Operation& operation : timeline.operations) {
    if (operation.command != none) users[operation.stream].insert(timeline.commands[operation.command].queue);
  }
  std::vector<std::string> names;
  names.reserve(users.size());
  for (const std::set<QueueId>& queues : users) {
    names.push_back(
        fmt::format("stream {}{}", names.size(),
                    queues.size() == 1 ? ": queue " + timeline.queues[index_of(*queues.begin())] : ""));
  }
  return names;
}

/// Its tracks are the threads, then what each of them holds, then the streams.
class Builder {
 public:
  explicit Builder(const Timeline& timeline) : timeline_(timeline), window_(window_of(timeline)) {
    for (const std::string& thread : timeline.threads) layout_.tracks.push_back({thread, std::nullopt, true});
    for (const std::string& thread : timeline.threads)
      layout_.tracks.push_back({thread + ": accessors", std::nullopt});
    const std::vector<std::string> names = stream_names(timeline);
    for (std::size_t stream = 0; stream < names.size(); ++stream)
      layout_.tracks.push_back({names[stream], timeline.streams[stream]});
  }

  Layout build() {
    for (std::uint32_t command = 0; command < timeline_.commands.size(); ++command) add_command(command);
    for (const Timeline::Blocking& wait : timeline_.waits)
      add(wait.thread, wait.time, name_of(wait), Style::wait);
    for (const Timeline::Call& call : timeline_.calls) {
      const bool asks = is_query(call.kind);
      add(call.thread, call.time, std::string(driver_call_names.at(index_of(call.kind))),
          asks ? Style::query : Style::call);
    }
    for (std::uint32_t operation = 0; operation < timeline_.operations.size(); ++operation)
      add_operation(operation);
    for (Layout::Track& track : layout_.tracks) assign_rows(track);
    draw_arrows();
    return std::move(layout_);
  }

 private:
  void add(std::size_t track, Interval time, const std::string& name, Style style,
           std::uint32_t command = none) {
    if (time.end_ns < window_.begin_ns || time.begin_ns > window_.end_ns) return;
    const Interval within{std::max(time.begin_ns, window_.begin_ns) - window_.begin_ns,
                          std::min(time.end_ns, window_.end_ns) - window_.begin_ns};
    if (within.length_ns() == 0 && time.length_ns() != 0) return;
    const auto [found, is_new] = names_.try_emplace(name, layout_.names.size());
    if (is_new) layout_.names.push_back(name);
    layout_.tracks[track].slices.push_back({within, found->second, style, command});
  }

  std::string name_of(std::uint32_t command) const {
    const std::string& label = timeline_.texts[timeline_.commands[command].label];
    return label.empty() ? std::string(rules::name_of(timeline_.commands[command].kind)) : label;
  }

  std::string name_of(const Timeline::Blocking& wait) const {
    if (wait.kind == Wait::Kind::queue) return "wait for queue " + timeline_.queues[wait.object];
    if (wait.kind == Wait::Kind::buffer) return "wait to destroy a buffer";
    if (is_programs_own(wait.kind)) return "wait for another thread";
    return (wait.kind == Wait::Kind::poll ? "poll " : "wait for ") +
           (wait.object != none ? name_of(wait.object) : "an event");
  }

  void add_command(std::uint32_t index) {
    const Timeline::Command& command = timeline_.commands[index];
    add(command.submitter, command.submission, "submit " + name_of(index), Style::submission, index);
    if (command.runner == none || !command.execution) return;
    add(command.runner + (command.kind == CommandKind::host_accessor ? timeline_.threads.size() : 0),
        *command.execution, name_of(index), Style::host_task, index);
  }

  /// A real device times only a batch as a whole.
  bool is_one_slice(const Timeline::Operation& operation) const {
    return !timeline_.simulated && operation.batch != none;
  }

  void add_operation(std::uint32_t index) {
    const Timeline::Operation& operation = timeline_.operations[index];
    if (!operation.execution || timeline_.calls[operation.call].time.begin_ns >= window_.end_ns) return;
    std::string name = operation.command != none ? name_of(operation.command) : "move a buffer";
    if (is_one_slice(operation)) {
      const Timeline::LaunchedBatch& batch = timeline_.batches[operation.batch];
      if (batch.first_operation != index) return;
      name = fmt::format("batch of {}, from {}", batch.operations, name);
    }
    const bool computes = operation.kind == CommandKind::kernel || is_one_slice(operation);
    add(2 * timeline_.threads.size() + operation.stream, *operation.execution, name,
        computes ? Style::kernel : Style::transfer, operation.command);
  }

  void draw_arrows() {
    layout_.arrows.resize(timeline_.commands.size());
    for (std::uint32_t track = 0; track < layout_.tracks.size(); ++track) {
      for (const Layout::Slice& slice : layout_.tracks[track].slices) {
        if (slice.command == none) continue;
        Layout::Arrow& arrow = layout_.arrows[slice.command];
        (slice.style == Style::submission ? arrow.from : arrow.to) = {track, slice.row, slice.time.begin_ns};
      }
    }
    for (const Timeline::Operation& operation : timeline_.operations) {
      if (!is_one_slice(operation) || operation.command == none) continue;
      const std::uint32_t first =
          timeline_.operations[timeline_.batches[operation.batch].first_operation].command;
      if (first != none) layout_.arrows[operation.command].to = layout_.arrows[first].to;
    }
  }

  const Timeline& timeline_;
  Interval window_;
  Layout layout_;
  std::unordered_map<std::string, std::uint32_t> names_;
};

}  // namespace

Layout lay_out(const Timeline& timeline) { return Builder(timeline).build(); }

}  // namespace dagwright::report
