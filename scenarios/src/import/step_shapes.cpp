#include "step_shapes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>
#include <unordered_map>

#include "../write/naming.hpp"

namespace dagwright::scenarios::importing {
namespace {

using Kind = PlannedStep::Kind;

/// Names an event after its stream and a number.
class EventNames {
 public:
  EventNames(const Timeline& timeline, const DeclaredNames& names, std::span<const PlannedStep> steps)
      : timeline_(timeline), names_(names) {
    for (const auto& [kind, command, amounts, other_thread] : steps) {
      if (kind == Kind::submit) {
        for (const CommandIndex producer : timeline.commands[command].after) ++events_[producer].uses_left;
      } else if (kind == Kind::wait || kind == Kind::poll || kind == Kind::send) {
        ++events_[command].uses_left;
      } else if (kind == Kind::query) {
        events_.try_emplace(command);
      }
    }
  }

  bool is_used(CommandIndex command) const { return events_.contains(command); }

  std::string bind(CommandIndex command) {
    if (Event& event = events_[command]; event.uses_left != 0) {
      event.number = numbers_[timeline_.commands[command].stream].take();
    }
    return name_of(command);
  }

  std::string use(CommandIndex command) {
    Event& event = events_[command];
    if (--event.uses_left == 0) numbers_[timeline_.commands[command].stream].give_back(*event.number);
    return name_of(command);
  }

  /// Queries are about the thread's latest command, whose name nothing can have taken yet.
  std::string name_of(CommandIndex command) const {
    const std::optional<std::size_t> number = events_.at(command).number;
    return number ? fmt::format("{}_event({})", names_.queue(timeline_.commands[command].stream), *number)
                  : "latest";
  }

 private:
  struct Event {
    std::size_t uses_left = 0;
    std::optional<std::size_t> number;
  };

  const Timeline& timeline_;
  const DeclaredNames& names_;
  std::unordered_map<CommandIndex, Event> events_;
  std::map<std::uint32_t, writing::LowestNumbers> numbers_;
};

/// One kernel often serves problems of several sizes, whose times must not be averaged. Its launches fall
/// into classes that are parted by clear jumps in time.
class SizeClasses {
 public:
  SizeClasses(const Timeline& timeline, std::span<const PlannedStep> steps) {
    constexpr Nanoseconds jitter_ns = 2'000;
    std::map<std::uint32_t, std::vector<Nanoseconds>> times_ns;
    for (const PlannedStep& step : steps) {
      if (step.amounts.kernel_ns != 0)
        times_ns[timeline.commands[step.command].traced->kernel].push_back(step.amounts.kernel_ns);
    }
    for (auto& [kernel, times] : times_ns) {
      std::ranges::sort(times);
      for (std::size_t next = 1; next < times.size(); ++next) {
        if (times[next] > times[next - 1] * 2 + jitter_ns) floors_ns_[kernel].push_back(times[next]);
      }
    }
  }

  std::ptrdiff_t of(std::uint32_t kernel, Nanoseconds time_ns) {
    const std::vector<Nanoseconds>& floors = floors_ns_[kernel];
    return std::ranges::upper_bound(floors, time_ns) - floors.begin();
  }

 private:
  std::map<std::uint32_t, std::vector<Nanoseconds>> floors_ns_;
};

std::string submission_keys(const Timeline& timeline, const DeclaredNames& names, EventNames& events,
                            CommandIndex index) {
  const TimedCommand& command = timeline.commands[index];
  std::string keys = names.operation(command);
  if (timeline.streams.size() > 1) keys += ", queue: " + names.queue(command.stream);
  std::vector<std::string> after;
  after.reserve(command.after.size());
  for (const CommandIndex producer : command.after) after.push_back(events.use(producer));
  if (!after.empty()) keys += fmt::format(", after: [{}]", fmt::join(after, ", "));
  if (events.is_used(index)) keys += ", event: " + events.bind(index);
  return keys;
}

std::string keys_of(const Timeline& timeline, const DeclaredNames& names, EventNames& events,
                    const PlannedStep& step, std::uint32_t thread) {
  switch (step.kind) {
    case Kind::submit:
      return submission_keys(timeline, names, events, step.command);
    case Kind::first_launch:
      return names.kernel(timeline.commands[step.command]);
    case Kind::wait_for_stream:
      return "wait: " + names.queue(timeline.commands[step.command].stream);
    case Kind::wait:
      return "wait: " + events.use(step.command);
    case Kind::poll:
      return "poll: " + events.use(step.command);
    case Kind::query:
      return "query: " + events.name_of(step.command);
    case Kind::send:
      return fmt::format("send: {}, via: {}_to_{}", events.use(step.command), writing::thread_name(thread),
                         writing::thread_name(step.other_thread));
    case Kind::receive:
      break;
  }
  return fmt::format("receive: {}, via: {}_to_{}", events.bind(step.command),
                     writing::thread_name(step.other_thread), writing::thread_name(thread));
}

}  // namespace

writing::ShapedSteps shape_steps(const Timeline& timeline, const DeclaredNames& names, const Plan& plan,
                                 std::uint32_t thread) {
  EventNames events(timeline, names, plan[thread]);
  SizeClasses size_classes(timeline, plan[thread]);
  writing::ShapedSteps shaped;
  for (const PlannedStep& step : plan[thread]) {
    const TracedOperation& operation = *timeline.commands[step.command].traced;
    writing::Shape shape{writing::Shape::Kind::untimed, keys_of(timeline, names, events, step, thread)};
    if (step.kind == Kind::first_launch) shape.kind = writing::Shape::Kind::first_launch;
    const bool is_kernel = step.kind == Kind::submit && operation.kind == OperationKind::kernel;
    if (is_kernel) shape.kind = writing::Shape::Kind::kernel;
    shaped.add(std::move(shape), step.amounts,
               is_kernel ? size_classes.of(operation.kernel, step.amounts.kernel_ns) : 0);
  }
  return shaped;
}

}  // namespace dagwright::scenarios::importing
