#include "dagwright/rules/timeline.hpp"

#include <algorithm>
#include <map>

namespace dagwright::rules {
namespace {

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
    std::vector<Timeline::Blocking> waits = timeline_.waits;
    std::sort(waits.begin(), waits.end(),
              [](const auto& one, const auto& other) { return one.commands_before < other.commands_before; });
    std::map<std::size_t, std::uint32_t> last_to_end;
    std::uint32_t seen = 0;
    for (const Timeline::Blocking& wait : waits) {
      for (; seen < wait.commands_before; ++seen) {
        if (commands_[seen].kind == CommandKind::host_accessor) continue;
        std::uint32_t& last = last_to_end.try_emplace(index_of(commands_[seen].queue), seen).first->second;
        if (end_of(seen) > end_of(last)) last = seen;
      }
      std::uint32_t needed = Timeline::none;
      if (wait.kind == Wait::Kind::event || wait.kind == Wait::Kind::poll) needed = wait.object;
      if (wait.kind == Wait::Kind::queue && last_to_end.contains(wait.object))
        needed = last_to_end[wait.object];
      if (needed != Timeline::none && !ended_by(needed, wait.time.end_ns)) {
        const std::string& place = timeline_.texts[wait.place];
        return "a wait" + (place.empty() ? "" : " (" + place + ")") + " returned before " +
               timeline_.describe(needed) + " was complete";
      }
    }
    return std::nullopt;
  }

 private:
  Nanoseconds end_of(std::uint32_t command) const {
    return commands_[command].execution ? commands_[command].execution->end_ns : INT64_MAX;
  }

  /// CUDA gives times as floats, which lose precision as the run goes on. Two devices' clocks are each set by
  /// the host's, to within a launch's latency.
  bool ended_by(std::uint32_t command, Nanoseconds time_ns) const {
    if (timeline_.simulated) return end_of(command) <= time_ns;
    const Nanoseconds slack_ns = (time_ns - commands_.front().submission.begin_ns) / 4'000'000 +
                                 (timeline_.physical_devices > 1 ? 20'000 : 0);
    return end_of(command) <= time_ns + slack_ns;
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

std::optional<std::string> find_misorder(const Timeline& timeline) {
  const OrderCheck check(timeline);
  const std::optional<std::string> misorder = check.check_commands();
  return misorder ? misorder : check.check_waits();
}

}  // namespace dagwright::rules
