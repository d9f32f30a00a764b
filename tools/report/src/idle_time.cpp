#include <algorithm>
#include <map>
#include <utility>

#include "dagwright/report/analysis.hpp"

namespace dagwright::report {
namespace {

using rules::Interval;
using rules::Timeline;

/// What the host was doing at each moment. Where its threads did several things, the first of these counts.
class HostActivity {
 public:
  explicit HostActivity(const Timeline& timeline) {
    std::vector<Change> changes;
    const auto note = [&](Interval time, Cause cause) {
      changes.insert(changes.end(), {{time.begin_ns, cause, 1}, {time.end_ns, cause, -1}});
    };
    for (const Timeline::Call& call : timeline.calls) {
      if (is_query(call.kind)) {
        note(call.time, Cause::queries);
      } else if (!is_wait(call.kind)) {
        note(call.time, Cause::submission);
      }
    }
    for (const Timeline::Command& command : timeline.commands) {
      note(command.submission, Cause::submission);
      if (command.execution && command.runner != Timeline::none) note(*command.execution, Cause::host_task);
    }
    for (const Timeline::Blocking& wait : timeline.waits) {
      if (!is_programs_own(wait.kind)) note(wait.time, Cause::latency);
    }
    std::ranges::sort(changes,
                      [](const Change& one, const Change& other) { return one.time_ns < other.time_ns; });
    std::array<int, cause_names.size()> under_way{};
    for (const Change& change : changes) {
      under_way.at(index_of(change.cause)) += change.step;
      const auto* const first =
          std::ranges::find_if(precedence, [&](Cause cause) { return under_way.at(index_of(cause)) > 0; });
      const Cause now = first != precedence.end() ? *first : Cause::host_work;
      if (now != phases_.back().second) phases_.emplace_back(change.time_ns, now);
    }
  }

  /// Calls `add` with each cause's share of the time.
  template <class Add>
  void divide(Interval time, const Add& add) const {
    auto next =
        std::upper_bound(phases_.begin(), phases_.end(), time.begin_ns,
                         [](Nanoseconds time_ns, const auto& phase) { return time_ns < phase.first; });
    for (Nanoseconds from_ns = time.begin_ns; from_ns < time.end_ns; ++next) {
      const Nanoseconds to_ns = next != phases_.end() ? std::min(next->first, time.end_ns) : time.end_ns;
      add(std::prev(next)->second, to_ns - from_ns);
      from_ns = to_ns;
      if (next == phases_.end()) break;
    }
  }

 private:
  struct Change {
    Nanoseconds time_ns;
    Cause cause;
    int step;
  };

  static constexpr std::array precedence{Cause::queries, Cause::submission, Cause::host_task, Cause::latency};

  std::vector<std::pair<Nanoseconds, Cause>> phases_{{INT64_MIN, Cause::host_work}};
};

/// The command that it follows, past any barriers, which ended last.
const Timeline::Command* last_before(const Timeline& timeline, std::uint32_t command) {
  while (command != Timeline::none && (command = last_followed_by(timeline, command)) != Timeline::none) {
    const Timeline::Command& earlier = timeline.commands[command];
    if (earlier.kind != rules::CommandKind::barrier) return earlier.execution ? &earlier : nullptr;
  }
  return nullptr;
}

struct Gap {
  Interval time;
  const Timeline::Operation* next = nullptr;  ///< That ends it; null for the last.
};

Nanoseconds issued_at(const Timeline& timeline, const Timeline::Operation& operation) {
  return timeline.calls[operation.call].time.end_ns;
}

/// `operations` are one device's.
std::vector<Gap> gaps_between(std::vector<const Timeline::Operation*> operations, Interval window) {
  std::ranges::stable_sort(operations, [](const auto* one, const auto* other) {
    return one->execution->begin_ns < other->execution->begin_ns;
  });
  std::vector<Gap> gaps;
  Nanoseconds busy_until_ns = window.begin_ns;
  for (const Timeline::Operation* const next : operations) {
    gaps.push_back({{busy_until_ns, std::min(next->execution->begin_ns, window.end_ns)}, next});
    busy_until_ns = std::max(busy_until_ns, next->execution->end_ns);
  }
  gaps.push_back({{busy_until_ns, window.end_ns}});
  std::erase_if(gaps, [](const Gap& gap) { return gap.time.length_ns() <= 0; });
  return gaps;
}

/// From the end of a call to the start of its work, where the device had nothing else to do.
Nanoseconds usual_lag(const Timeline& timeline, const std::vector<Gap>& gaps) {
  std::vector<Nanoseconds> lags_ns;
  for (const auto& [time, next] : gaps) {
    if (next != nullptr && issued_at(timeline, *next) >= time.begin_ns)
      lags_ns.push_back(time.end_ns - issued_at(timeline, *next));
  }
  if (lags_ns.empty()) return 0;
  const auto middle = lags_ns.begin() + std::ssize(lags_ns) / 2;
  std::nth_element(lags_ns.begin(), middle, lags_ns.end());
  return std::max<Nanoseconds>(0, *middle);
}

/// A gap is spent on whatever the operation that ends it still lacked: first what it follows, then its
/// submission, then its call. The device feels what the host does `lag_ns` later, so a host that cannot keep
/// up is blamed, and not the lag that it hides.
TimeByCause explain_gap(const Timeline& timeline, const HostActivity& host, Gap gap, Nanoseconds lag_ns,
                        Nanoseconds began_ns) {
  TimeByCause time_ns{};
  const auto add = [&](Cause cause, Nanoseconds length_ns) { time_ns.at(index_of(cause)) += length_ns; };
  if (gap.next == nullptr) {
    host.divide(gap.time, add);
    return time_ns;
  }
  Interval left{gap.time.begin_ns - lag_ns, gap.time.end_ns - lag_ns};
  const auto take_until = [&](Nanoseconds until_ns) {
    const Nanoseconds from_ns =
        std::exchange(left.begin_ns, std::clamp(until_ns, left.begin_ns, left.end_ns));
    return Interval{from_ns, left.begin_ns};
  };
  add(Cause::latency, take_until(began_ns).length_ns());
  if (const Timeline::Command* const earlier = last_before(timeline, gap.next->command)) {
    const bool on_host = earlier->runner != Timeline::none;
    // It cannot have been the fault of a command that was not yet submitted.
    host.divide(take_until(earlier->submission.begin_ns), add);
    add(on_host ? Cause::host_task : Cause::dependency,
        take_until(earlier->execution->end_ns - (on_host ? 0 : lag_ns)).length_ns());
  }
  if (gap.next->command != Timeline::none)
    host.divide(take_until(timeline.commands[gap.next->command].submission.begin_ns), add);
  host.divide(take_until(issued_at(timeline, *gap.next)), [&](Cause cause, Nanoseconds length_ns) {
    add(cause == Cause::queries || gap.next->command == Timeline::none ? cause : Cause::submission,
        length_ns);
  });
  add(issued_at(timeline, *gap.next) < gap.time.begin_ns ? Cause::dependency : Cause::latency,
      left.length_ns());
  return time_ns;
}

}  // namespace

Interval window_of(const Timeline& timeline) {
  if (timeline.played) return *timeline.played;
  Interval all{INT64_MAX, INT64_MIN};
  const auto widen = [&](Interval time) {
    all = {std::min(all.begin_ns, time.begin_ns), std::max(all.end_ns, time.end_ns)};
  };
  for (const Timeline::Command& command : timeline.commands) {
    widen(command.submission);
    widen(command.execution.value_or(command.submission));
  }
  for (const Timeline::Blocking& wait : timeline.waits) widen(wait.time);
  return all.begin_ns <= all.end_ns ? all : Interval{};
}

std::vector<DeviceIdleness> explain_idleness(const Timeline& timeline) {
  const Interval window = window_of(timeline);
  std::map<DeviceId, std::vector<const Timeline::Operation*>> by_device;
  for (const Timeline::Operation& operation : timeline.operations) {
    if (operation.execution && timeline.calls[operation.call].time.begin_ns < window.end_ns)
      by_device[timeline.streams[operation.stream]].push_back(&operation);
  }
  const HostActivity host(timeline);
  std::vector<DeviceIdleness> devices;
  for (const auto& [device, operations] : by_device) {
    DeviceIdleness& idleness = devices.emplace_back(DeviceIdleness{device});
    const std::vector<Gap> gaps = gaps_between(operations, window);
    const Nanoseconds lag_ns = usual_lag(timeline, gaps);
    for (const Gap& gap : gaps) {
      const TimeByCause time_ns = explain_gap(timeline, host, gap, lag_ns, window.begin_ns);
      std::ranges::transform(time_ns, idleness.idle_ns, idleness.idle_ns.begin(), std::plus());
      idleness.gaps.push_back(
          {gap.time, static_cast<Cause>(std::ranges::max_element(time_ns) - time_ns.begin())});
    }
  }
  return devices;
}

}  // namespace dagwright::report
