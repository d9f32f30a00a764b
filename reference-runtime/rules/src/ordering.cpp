#include "dagwright/rules/ordering.hpp"

#include <array>
#include <utility>

namespace dagwright::rules {
namespace {

bool overlap(ByteRange one, ByteRange other) { return one.begin < other.end && other.begin < one.end; }

void cut_out(std::multimap<CommandId, ByteRange>& uses, ByteRange hole) {
  for (auto use = uses.begin(); use != uses.end();) {
    const auto [user, range] = *use;
    if (!overlap(range, hole)) {
      ++use;
      continue;
    }
    use = uses.erase(use);
    if (range.begin < hole.begin) uses.emplace_hint(use, user, ByteRange{range.begin, hole.begin});
    if (hole.end < range.end) uses.emplace_hint(use, user, ByteRange{hole.end, range.end});
  }
}

}  // namespace

std::string_view name_of(CommandKind kind) {
  constexpr std::array<std::string_view, std::variant_size_v<Operation>> names{
      "barrier", "kernel", "copy", "fill", "host task", "host accessor"};
  return names.at(index_of(kind));
}

void Ordering::submit(const Submission& command, std::span<const Access> accesses,
                      std::span<const Event> after, std::uint64_t number) {
  const CommandId id = command.id;
  CommandSet predecessors;
  for (const Event& event : after) predecessors.insert(event.command);
  if (command.kind != CommandKind::host_accessor) order_on_queue(command, !after.empty(), predecessors);
  order_on_buffers(id, accesses, predecessors);

  Pending entry{command, number};
  for (const Access& access : accesses) entry.buffers.push_back(access.buffer);
  for (const CommandId predecessor : predecessors) {
    const auto found = pending_.find(predecessor);
    if (found == pending_.end()) continue;
    found->second.followers.push_back(id);
    entry.must_follow.insert(predecessor);
  }
  const bool already_complete = command.kind == CommandKind::barrier && entry.must_follow.empty();
  pending_.emplace(id, std::move(entry));
  if (already_complete) finish(id);
}

void Ordering::order_on_queue(const Submission& command, bool has_events, CommandSet& predecessors) {
  QueueRules& queue = queues_.at(command.queue);
  const bool is_barrier = command.kind == CommandKind::barrier;
  predecessors.insert(queue.gate);
  if (is_barrier && !has_events) predecessors.merge(std::exchange(queue.since_full_barrier, {}));
  if (is_barrier || queue.in_order) queue.gate = command.id;
  queue.pending.insert(command.id);
  if (!queue.in_order) queue.since_full_barrier.insert(command.id);
}

void Ordering::order_on_buffers(CommandId command, std::span<const Access> accesses,
                                CommandSet& predecessors) {
  const auto follow = [&](const Uses& uses, ByteRange range) {
    for (const auto& [user, used] : uses) {
      if (overlap(used, range)) predecessors.insert(user);
    }
  };
  for (const Access& access : accesses) {
    const BufferUses& uses = buffers_[access.buffer];
    follow(uses.writers, access.range);
    if (access.mode != AccessMode::read) follow(uses.readers, access.range);
  }
  for (const Access& access : accesses) {
    BufferUses& uses = buffers_[access.buffer];
    if (access.mode == AccessMode::read) {
      uses.readers.emplace(command, access.range);
      continue;
    }
    cut_out(uses.readers, access.range);
    cut_out(uses.writers, access.range);
    uses.writers.emplace(command, access.range);
  }
}

std::vector<CommandId> Ordering::finish(CommandId command) {
  std::vector<CommandId> ready;
  std::vector<CommandId> finishing{command};
  while (!finishing.empty()) {
    const auto done = pending_.extract(finishing.back());
    finishing.pop_back();
    if (const auto queue = queues_.find(done.mapped().what.queue); queue != queues_.end()) {
      queue->second.pending.erase(done.key());
      queue->second.since_full_barrier.erase(done.key());
      if (queue->second.gate == done.key()) queue->second.gate = CommandId::none;
    }
    for (const BufferId buffer : done.mapped().buffers) {
      buffers_[buffer].readers.erase(done.key());
      buffers_[buffer].writers.erase(done.key());
    }
    for (const CommandId id : done.mapped().followers) {
      const auto follower = pending_.find(id);
      if (follower == pending_.end()) continue;
      follower->second.must_follow.erase(done.key());
      if (follower->second.must_follow.empty())
        (follower->second.what.kind == CommandKind::barrier ? finishing : ready).push_back(id);
    }
  }
  return ready;
}

CommandSet Ordering::users_of(BufferId buffer) const {
  CommandSet users;
  if (const auto found = buffers_.find(buffer); found != buffers_.end()) {
    for (const auto& use : found->second.readers) users.insert(use.first);
    for (const auto& use : found->second.writers) users.insert(use.first);
  }
  return users;
}

}  // namespace dagwright::rules
