#include <algorithm>

#include "dagwright/report/analysis.hpp"

namespace dagwright::report {
namespace {

using rules::CommandKind;
using rules::Interval;
using rules::Timeline;

constexpr std::uint32_t none = Timeline::none;

/// Its clock only goes back, and each command is visited once, so it ends.
class PathFinder {
 public:
  explicit PathFinder(const Timeline& timeline)
      : timeline_(timeline),
        commands_(timeline.commands),
        window_(window_of(timeline)),
        now_ns_(window_.end_ns),
        visited_(commands_.size()),
        before_in_stream_(timeline.operations.size(), none),
        doings_(timeline.threads.size()) {
    link_streams();
    list_doings();
  }

  CriticalPath find() {
    std::uint32_t command = none;
    for (std::uint32_t index = 0; index < commands_.size(); ++index) {
      if (commands_[index].submission.begin_ns < window_.end_ns) command = later_of(command, index);
    }
    if (command != none)
      along_thread(commands_[command].submitter, std::max(end_of(command), window_.begin_ns));
    if (command != none) go_back_to(end_of(command), Cause::latency, command);
    while (command != none && now_ns_ > window_.begin_ns) command = step_back(command);
    go_back_to(window_.begin_ns, Cause::host_work, none);
    std::ranges::reverse(path_.links);
    return std::move(path_);
  }

 private:
  /// A thread's submission or wait. A wait has the command whose end let it return, if it had to wait at all.
  struct Doing {
    Interval time;
    bool is_wait = false;
    std::uint32_t command = none;
    Timeline::Signal waker{};
  };

  Nanoseconds end_of(std::uint32_t command) const {
    return command != none && commands_[command].execution ? commands_[command].execution->end_ns : INT64_MIN;
  }
  std::uint32_t later_of(std::uint32_t one, std::uint32_t other) const {
    return end_of(other) != INT64_MIN && end_of(other) >= end_of(one) ? other : one;
  }

  /// The nodes of a batch all come after the item before it.
  void link_streams() {
    struct Tail {
      std::uint32_t last = none;
      std::uint32_t before_item = none;
    };
    std::vector<Tail> tails(timeline_.streams.size());
    for (std::size_t index = 0; index < timeline_.operations.size(); ++index) {
      const Timeline::Operation& operation = timeline_.operations[index];
      auto& [last, before_item] = tails[operation.stream];
      if (operation.batch == none || timeline_.batches[operation.batch].first_operation == index)
        before_item = last;
      before_in_stream_[index] = before_item;
      last = later_of(last, operation.command);
    }
  }

  void list_doings() {
    const std::vector<std::uint32_t> needs = last_needed_by_waits(timeline_);
    for (std::size_t index = 0; index < needs.size(); ++index) {
      const Timeline::Blocking& wait = timeline_.waits[index];
      doings_[wait.thread].push_back(
          {wait.time, true, end_of(needs[index]) > wait.time.begin_ns ? needs[index] : none, wait.waker});
    }
    for (std::uint32_t index = 0; index < commands_.size(); ++index)
      doings_[commands_[index].submitter].push_back({commands_[index].submission, false, index});
    for (std::vector<Doing>& doings : doings_)
      std::ranges::stable_sort(doings, [](const Doing& one, const Doing& other) {
        return one.time.begin_ns < other.time.begin_ns;
      });
  }

  void go_back_to(Nanoseconds time_ns, Cause cause, std::uint32_t command) {
    time_ns = std::max(time_ns, window_.begin_ns);
    if (time_ns >= now_ns_) return;
    path_.links.push_back({{time_ns, now_ns_}, cause, command});
    path_.time_ns.at(index_of(cause)) += now_ns_ - time_ns;
    now_ns_ = time_ns;
  }

  /// Returns the command at whose end the path now is, or none.
  std::uint32_t step_back(std::uint32_t index) {
    if (visited_[index]) return none;
    visited_[index] = true;
    const Timeline::Command& command = commands_[index];
    const bool on_device = command.operation != none;
    const Cause running = command.kind == CommandKind::kernel ? Cause::kernel : Cause::transfer;
    go_back_to(command.execution->begin_ns, on_device ? running : Cause::host_task, index);

    std::uint32_t gate = later_of(none, last_followed_by(timeline_, index));
    if (on_device) gate = later_of(gate, before_in_stream_[command.operation]);
    const Nanoseconds issued_ns =
        on_device ? timeline_.calls[timeline_.operations[command.operation].call].time.end_ns : INT64_MIN;
    if (end_of(gate) >= command.submission.end_ns) {
      go_back_to(std::max(issued_ns, end_of(gate)),
                 issued_ns > end_of(gate) || !on_device ? Cause::latency : Cause::dependency, index);
      go_back_to(end_of(gate), Cause::submission, index);
      return gate;
    }
    go_back_to(std::max(issued_ns, command.submission.end_ns), Cause::latency, index);
    go_back_to(command.submission.begin_ns, Cause::submission, index);
    return along_thread(command.submitter, window_.begin_ns);
  }

  /// Back as far as `floor_ns`, or to a wait that held the thread up. Returns what that waited for.
  std::uint32_t along_thread(std::uint32_t thread, Nanoseconds floor_ns) {
    const auto latest_of = [&](const std::vector<Doing>& doings) {
      return std::ranges::partition_point(doings,
                                          [&](const Doing& one) { return one.time.begin_ns < now_ns_; });
    };
    for (auto doing = latest_of(doings_[thread]); doing != doings_[thread].begin() && now_ns_ > floor_ns;) {
      --doing;
      go_back_to(std::max(doing->time.end_ns, floor_ns), Cause::host_work, none);
      if (const Timeline::Signal waker = doing->waker; waker.thread != none && waker.time_ns < now_ns_) {
        go_back_to(std::max(waker.time_ns, floor_ns), Cause::latency, none);
        if (end_of(waker.host_task) != INT64_MIN) return waker.host_task;
        thread = waker.thread;
        doing = latest_of(doings_[thread]);
        continue;
      }
      if (doing->is_wait && doing->command != none && !visited_[doing->command]) {
        go_back_to(std::max(end_of(doing->command), floor_ns), Cause::latency, doing->command);
        return doing->command;
      }
      go_back_to(std::max(doing->time.begin_ns, floor_ns),
                 doing->is_wait ? Cause::latency : Cause::submission, doing->command);
    }
    go_back_to(floor_ns, Cause::host_work, none);
    return none;
  }

  const Timeline& timeline_;
  const std::vector<Timeline::Command>& commands_;
  Interval window_;
  Nanoseconds now_ns_;
  std::vector<bool> visited_;
  std::vector<std::uint32_t> before_in_stream_;  ///< For each operation, a command.
  std::vector<std::vector<Doing>> doings_;       ///< By thread.
  CriticalPath path_;
};

}  // namespace

CriticalPath find_critical_path(const Timeline& timeline) { return PathFinder(timeline).find(); }

}  // namespace dagwright::report
