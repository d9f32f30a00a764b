#include "dagwright/rules/timeline.hpp"

#include <algorithm>
#include <numeric>

namespace dagwright::rules {
namespace {

Nanoseconds end_of(const Timeline& timeline, std::uint32_t command) {
  if (command == Timeline::none) return INT64_MIN;
  return timeline.commands[command].execution ? timeline.commands[command].execution->end_ns : INT64_MAX;
}

std::uint32_t later_of(const Timeline& timeline, std::uint32_t one, std::uint32_t other) {
  return end_of(timeline, other) >= end_of(timeline, one) ? other : one;
}

class OrderCheck {
 public:
  explicit OrderCheck(const Timeline& timeline) : timeline_(timeline), commands_(timeline.commands) {}

  std::optional<std::string> check_commands() const {
    for (std::uint32_t later = 0; later < commands_.size(); ++later) {
      if (!commands_[later].execution || commands_[later].kind == CommandKind::barrier) continue;
      for (std::vector<std::uint32_t> left = commands_[later].follows; !left.empty();) {
        const std::uint32_t earlier = left.back();
        left.pop_back();
        if (ended_by(earlier, commands_[later].execution->begin_ns) || batch_orders(earlier, later)) continue;
        const std::vector<std::uint32_t>& behind = commands_[earlier].follows;
        if (commands_[earlier].kind != CommandKind::barrier)
          return timeline_.describe(later) + " started before " + timeline_.describe(earlier) +
                 " was complete";
        left.insert(left.end(), behind.begin(), behind.end());
      }
    }
    return std::nullopt;
  }

  std::optional<std::string> check_waits() const {
    const std::vector<std::uint32_t> needs = last_needed_by_waits(timeline_);
    for (std::size_t index = 0; index < needs.size(); ++index) {
      const Timeline::Blocking& wait = timeline_.waits[index];
      const std::uint32_t needed = needs[index];
      if (needed != Timeline::none && !ended_by(needed, wait.time.end_ns)) {
        const std::string& place = timeline_.texts[wait.place];
        return "a wait" + (place.empty() ? "" : " (" + place + ")") + " returned before " +
               timeline_.describe(needed) + " was complete";
      }
    }
    return std::nullopt;
  }

 private:
  /// CUDA gives times as floats, which lose precision as the run goes on. Two devices' clocks are each set by
  /// the host's, to within their error and drift.
  bool ended_by(std::uint32_t command, Nanoseconds time_ns) const {
    if (timeline_.simulated) return end_of(timeline_, command) <= time_ns;
    const Nanoseconds run_ns =
        time_ns - (timeline_.calls.empty() ? time_ns : timeline_.calls.front().time.begin_ns);
    const Nanoseconds slack_ns =
        timeline_.physical_devices > 1 ? timeline_.clock_error_ns + run_ns / 2'500 : run_ns / 4'000'000;
    return end_of(timeline_, command) <= time_ns + slack_ns;
  }

  bool batch_orders(std::uint32_t earlier, std::uint32_t later) const {
    const std::uint32_t from = commands_[earlier].operation;
    const std::uint32_t to = commands_[later].operation;
    if (timeline_.simulated || from == Timeline::none || to == Timeline::none) return false;
    const std::uint32_t index = timeline_.operations[from].batch;
    if (index == Timeline::none || index != timeline_.operations[to].batch) return false;
    const Timeline::LaunchedBatch& batch = timeline_.batches[index];
    std::vector<bool> reached(batch.operations);
    reached[from - batch.first_operation] = true;
    for (const Batch::Edge edge : batch.edges) reached[edge.to] = reached[edge.to] || reached[edge.from];
    return reached[to - batch.first_operation];
  }

  const Timeline& timeline_;
  const std::vector<Timeline::Command>& commands_;
};

}  // namespace

std::string Timeline::describe(std::uint32_t command) const {
  const std::string& label = texts[commands[command].label];
  const std::string& place = texts[commands[command].place];
  return std::string(name_of(commands[command].kind)) + (label.empty() ? "" : " " + label) +
         (place.empty() ? "" : " (" + place + ")");
}

std::uint32_t last_followed_by(const Timeline& timeline, std::uint32_t command) {
  std::uint32_t last = Timeline::none;
  for (const std::uint32_t earlier : timeline.commands[command].follows)
    last = later_of(timeline, last, earlier);
  return last;
}

std::vector<std::uint32_t> last_needed_by_waits(const Timeline& timeline) {
  std::vector<std::size_t> order(timeline.waits.size());
  std::ranges::iota(order, 0);
  std::ranges::sort(order, [&](std::size_t one, std::size_t other) {
    return timeline.waits[one].commands_before < timeline.waits[other].commands_before;
  });
  std::vector<std::uint32_t> needs(order.size(), Timeline::none);
  std::vector<std::uint32_t> last_of_queue(timeline.queues.size(), Timeline::none);
  std::uint32_t seen = 0;
  for (const std::size_t index : order) {
    const Timeline::Blocking& wait = timeline.waits[index];
    for (; seen < wait.commands_before; ++seen) {
      if (timeline.commands[seen].kind == CommandKind::host_accessor) continue;
      std::uint32_t& last = last_of_queue[index_of(timeline.commands[seen].queue)];
      last = later_of(timeline, last, seen);
    }
    if (wait.object == Timeline::none) continue;
    if (wait.kind == Wait::Kind::event || wait.kind == Wait::Kind::poll || wait.kind == Wait::Kind::buffer)
      needs[index] = wait.object;
    if (wait.kind == Wait::Kind::accessor) needs[index] = last_followed_by(timeline, wait.object);
    if (wait.kind == Wait::Kind::queue) needs[index] = last_of_queue[wait.object];
  }
  return needs;
}

std::optional<std::string> find_misorder(const Timeline& timeline) {
  const OrderCheck check(timeline);
  const std::optional<std::string> misorder = check.check_commands();
  return misorder ? misorder : check.check_waits();
}

}  // namespace dagwright::rules
