#include "convoy.hpp"

#include <algorithm>
#include <utility>

namespace dagwright::native {

Completion Convoy::join(std::uint64_t sequence, const Task& task, HostTask&& body,
                        std::span<const Completion> dependencies) {
  if (size() == 0) {
    first_ = sequence;
    nodes_.defer_from(sequence);
  }
  std::vector<Member>& members = waiting_.members;
  Member& member = members.emplace_back(task, std::move(body));
  bool follows_last = false;
  for (const Completion dependency : dependencies) {
    follows_last |= dependency.sequence + 1 == sequence;
    if (dependency.sequence < first_) {
      if (nodes_.find(dependency) == nullptr) continue;
      gate_.push_back(dependency);
      if (members.size() > 1) last_loose_ = sequence;
    }
    waiting_.dependencies.push_back(dependency);
    ++member.dependency_count;
  }
  if (!follows_last) last_loose_ = sequence;
  prefetch_room(members);
  return NodeTable::deferred_name(sequence);
}

bool Convoy::could_delay(const Frontier& awaited) const {
  std::uint64_t newest = 0;
  for (const Completion node : awaited.nodes) newest = std::max(newest, node.sequence);
  return newest >= first_ && newest + 1 < first_ + size();
}

void Convoy::note_awaited(Completion member) {
  if (std::find(awaited_.begin(), awaited_.end(), member.sequence) == awaited_.end())
    awaited_.push_back(member.sequence);
}

void Convoy::note_node_finished() {
  if (size() != 0) ++nodes_finished_;
  while (!gate_.empty() && nodes_.find(gate_.back()) == nullptr) gate_.pop_back();
}

void Convoy::pass(std::size_t finished, bool& wake_waiters) {
  const std::size_t retired = finished - std::exchange(passed_, finished);
  if (retired == 0) return;
  meter_.charge(Work::retire, retired);
  first_ += retired;
  carried_ += retired;
  nodes_.defer_from(size() != 0 ? first_ : NodeTable::none_deferred);
  wake_waiters |= std::erase_if(awaited_, [&](std::uint64_t sequence) { return sequence < first_; }) != 0;
}

std::span<Convoy::Member> Convoy::next_leg(Completion& cut_off, bool& wake_waiters) {
  pass(running_.members.size(), wake_waiters);
  running_.members.clear();
  running_.dependencies.clear();
  passed_ = 0;
  disbanded_leg_ = false;
  cut_off = std::exchange(cut_off_, {});
  has_runner_ = may_depart();
  if (!has_runner_) return {};
  std::swap(running_, waiting_);
  cursor_->word_.store(0);
  return running_.members;
}

bool Convoy::keeps_pace(bool& wake_waiters) {
  // About one a microsecond. The graph costs a fraction of that, and would let the tasks overlap.
  constexpr std::size_t least_progress = 256;
  // Nodes are slow even if they are empty, since each contends with the submitter for the lock.
  constexpr std::uint64_t members_per_node = 32;
  constexpr std::uint64_t carried_that_repays_a_stall = 4096;
  constexpr std::uint64_t longest_streak = 1 << 16;
  if (is_running()) pass(cursor_->word_.load(), wake_waiters);
  const std::uint64_t progress = carried_ - std::exchange(carried_at_last_look_, carried_) +
                                 members_per_node * std::exchange(nodes_finished_, 0);
  // A runner that is between legs is held up by no task, and nodes would start no sooner.
  const bool is_overdue = (is_running() || !gate_.empty()) && needs_escort() && first_ <= due_;
  due_ = needs_escort() ? first_ + size() - 1 : 0;
  if (!is_overdue || platform_.reaches(progress, least_progress, 1)) return true;
  streak_needed_ = carried_ >= carried_that_repays_a_stall
                       ? shortest_streak_
                       : std::max(shortest_streak_, std::min(4 * streak_needed_, longest_streak));
  return false;
}

void Convoy::disband(const Link& link, bool& wake_waiters) {
  disbanded_leg_ = is_running();
  if (disbanded_leg_) pass(cursor_->word_.fetch_add(Cursor::stopped), wake_waiters);
  nodes_.defer_from(NodeTable::none_deferred);
  adopt(running_, std::exchange(passed_, running_.members.size()), true, link);
  adopt(waiting_, 0, false, link);
  for (const std::uint64_t sequence : awaited_)
    nodes_.find(NodeTable::deferred_name(sequence))->awaited = true;
  awaited_.clear();
  waiting_.members.clear();
  waiting_.dependencies.clear();
  gate_.clear();
  first_ = last_loose_ = streak_ = due_ = carried_ = carried_at_last_look_ = nodes_finished_ = 0;
}

void Convoy::adopt(Leg& leg, std::size_t from, bool first_has_started, const Link& link) {
  const Completion* dependencies = leg.dependencies.data();
  for (std::size_t index = 0; index < leg.members.size();
       dependencies += leg.members[index++].dependency_count) {
    if (index < from) continue;
    Member& member = leg.members[index];
    Node& node = nodes_.adopt(first_++);
    node.task = {.command = member.command, .queue = member.queue, .location = Location::host};
    if (index == from && first_has_started) {
      node.operation.emplace<HostTask>();
      cut_off_ = node.self;
    } else {
      node.operation = std::move(member.task);
      link(node, {dependencies, member.dependency_count});
    }
  }
}

}  // namespace dagwright::native
