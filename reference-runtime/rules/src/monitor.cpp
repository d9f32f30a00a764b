#include "dagwright/rules/monitor.hpp"

namespace dagwright::rules {

void Monitor::queue_created(QueueId queue, const QueueOptions& options) {
  ordering_.add_queue(queue, options.in_order);
}

void Monitor::submitted(ThreadId /*thread*/, const Command& command) { ordering_.submit(command); }

void Monitor::started(CommandId command) {
  if (command == CommandId::none) return;
  const auto found = ordering_.pending().find(command);
  if (found == ordering_.pending().end() || found->second.started) {
    violate(describe(command) + " started twice");
    return;
  }
  if (!found->second.must_follow.empty()) {
    violate(describe(command) + " started before " + describe(*found->second.must_follow.begin()) +
            " was complete");
  }
  ordering_.start(command);
}

void Monitor::started_on_host(ThreadId thread, CommandId command) {
  on_host_[command] = thread;
  started(command);
}

void Monitor::finished(CommandId command) {
  on_host_.erase(command);
  if (ordering_.pending().contains(command)) ordering_.finish(command);
}

void Monitor::blocked(ThreadId thread, const Wait& wait) {
  Blocked entry{wait.kind, wait.object, wait.origin, std::string(wait.name), {}};
  if (wait.kind == Wait::Kind::queue) {
    entry.needs = ordering_.pending_on(static_cast<QueueId>(wait.object));
  } else if (wait.kind == Wait::Kind::buffer) {
    entry.needs = ordering_.users_of(static_cast<BufferId>(wait.object));
  } else if (wait.kind == Wait::Kind::event || wait.kind == Wait::Kind::poll) {
    entry.needs = {CommandId{wait.object}};
  }
  waits_[thread] = std::move(entry);
}

void Monitor::unblocked(ThreadId thread) {
  const auto wait = waits_.extract(thread);
  for (const CommandId needed : wait.mapped().needs) {
    if (!ordering_.pending().contains(needed)) continue;
    violate(name_of(Named::thread, index_of(thread)) + " " + describe(wait.mapped()) +
            " and went on before " + describe(needed) + " was complete");
    return;
  }
}

void Monitor::named(Named kind, std::uint64_t id, std::string_view name) { names_[{kind, id}] = name; }

void Monitor::violate(std::string explanation) {
  if (!violation_) violation_ = std::move(explanation);
}

}  // namespace dagwright::rules
