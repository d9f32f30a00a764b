#include "dagwright/rules/monitor.hpp"

#include <algorithm>

namespace dagwright::rules {

void Monitor::queue_created(QueueId queue, const QueueOptions& options) {
  ++uses_of_ordering_;
  ordering_.add_queue(queue, options.in_order);
}

void Monitor::submitted(ThreadId thread, const Command& command) {
  ++uses_of_ordering_;
  ordering_.submit(command);
  if (narration_ != nullptr)
    narration_->push_back(name_of(Named::thread, index_of(thread)) + " submits " +
                          describe(command.identity.id));
}

void Monitor::write_state_of(ThreadId thread, StateWriter& writer) const {
  writer(runs_host_task(thread));
  if (const auto wait = waits_.find(thread); wait != waits_.end()) writer(wait->second);
}

std::optional<Monitor::Call> Monitor::call_of(ThreadId thread) const {
  const auto wait = waits_.find(thread);
  if (wait == waits_.end() || is_programs_own(wait->second.kind)) return std::nullopt;
  return Call{wait->second.kind, wait->second.stepped};
}

bool Monitor::submits_early(ThreadId thread) const {
  const auto found = ordering_.pending().find(CommandId{waits_.at(thread).object});
  return found != ordering_.pending().end() && !found->second.must_follow.empty();
}

std::optional<CommandId> Monitor::first_ready_unstarted() const {
  for (const auto& [command, pending] : ordering_.pending()) {
    if (!pending.started && pending.must_follow.empty() && pending.what.kind != CommandKind::host_accessor)
      return command;
  }
  return std::nullopt;
}

void Monitor::note_step(ThreadId thread) {
  if (const auto wait = waits_.find(thread); wait != waits_.end()) wait->second.stepped = true;
}

bool Monitor::is_host_task(CommandId command) const {
  const auto found = ordering_.pending().find(command);
  return found != ordering_.pending().end() && found->second.what.kind == CommandKind::host_task;
}

bool Monitor::runs_host_task(ThreadId thread) const {
  return std::ranges::any_of(
      on_host_, [&](const auto& entry) { return entry.second == thread && is_host_task(entry.first); });
}

void Monitor::started(CommandId command) {
  if (command == CommandId::none) return;
  ++uses_of_ordering_;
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
  if (narration_ != nullptr) narration_->push_back(describe(command) + " starts");
}

void Monitor::started_on_host(ThreadId thread, CommandId command) {
  on_host_[command] = thread;
  started(command);
}

void Monitor::finished(CommandId command) {
  if (command == CommandId::none) return;
  ++uses_of_ordering_;
  on_host_.erase(command);
  if (!ordering_.pending().contains(command)) return;
  if (narration_ != nullptr) narration_->push_back(describe(command) + " ends");
  ordering_.finish(command);
}

void Monitor::blocked(ThreadId thread, const Wait& wait) {
  Blocked entry{wait.kind, wait.object, wait.origin, std::string(wait.name), {}};
  // A release counts from its first moment, when the accessor ends, so it cannot be taken as not yet begun.
  entry.stepped = wait.kind == Wait::Kind::release;
  if (wait.kind == Wait::Kind::queue || wait.kind == Wait::Kind::buffer) ++uses_of_ordering_;
  if (wait.kind == Wait::Kind::queue) {
    entry.needs = ordering_.pending_on(static_cast<QueueId>(wait.object));
  } else if (wait.kind == Wait::Kind::buffer) {
    entry.needs = ordering_.users_of(static_cast<BufferId>(wait.object));
  } else if (wait.kind == Wait::Kind::event || wait.kind == Wait::Kind::poll) {
    entry.needs = {CommandId{wait.object}};
  }
  if (narration_ != nullptr && is_meant_to_block(wait.kind) && wait.kind != Wait::Kind::accessor) {
    narration_->push_back(name_of(Named::thread, index_of(thread)) + " " + describe(entry));
  }
  waits_[thread] = std::move(entry);
}

void Monitor::narrow_wait(ThreadId thread, const std::function<bool(CommandId)>& came_later) {
  std::erase_if(waits_.at(thread).needs, came_later);
}

void Monitor::unblocked(ThreadId thread) {
  const auto wait = waits_.extract(thread);
  for (const CommandId needed : wait.mapped().needs) {
    ++uses_of_ordering_;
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
