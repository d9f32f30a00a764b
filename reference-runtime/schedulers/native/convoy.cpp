#include "convoy.hpp"

#include <algorithm>
#include <utility>

namespace dagwright::native {

Completion Convoy::join(std::uint64_t sequence, const Task& task, HostTask&& body,
                        std::span<const Completion> dependencies) {
  if (size() == 0) {
    first_ = sequence;
    nodes_.defer_from(sequence);
    if (std::exchange(backed_off_, false)) carried_ = carried_at_last_look_ = 0;
  }
  std::vector<Member>& members = waiting_.members;
  Member& member =
      members.emplace_back(task.command, task.queue, 0, Member::no_arguments, std::move(body.body));
  if (body.arguments.count() != 0) {
    member.arguments = waiting_.arguments.size();
    waiting_.arguments.push_back(std::move(body.arguments));
    prefetch_room(waiting_.arguments);
  }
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
  if (!std::ranges::contains(awaited_, member.sequence)) awaited_.push_back(member.sequence);
}

void Convoy::note_node_finished() {
  node_finished_ = needs_escort();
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

std::span<Convoy::Member> Convoy::next_leg(std::span<const Arguments>& arguments, Completion& cut_off,
                                           bool& wake_waiters) {
  const bool goes_on = !running_.members.empty() && !disbanded_leg_;
  pass(running_.members.size(), wake_waiters);
  running_.clear();
  passed_ = 0;
  disbanded_leg_ = false;
  cut_off = std::exchange(cut_off_, {});
  if (!earns_its_keep(goes_on)) back_off();
  has_runner_ = may_depart();
  if (!has_runner_) return {};
  std::swap(running_, waiting_);
  cursor_->word_.store(0);
  arguments = running_.arguments;
  return running_.members;
}

bool Convoy::earns_its_keep(bool goes_on) {
  constexpr Nanoseconds first_credit_ns = 10'000;
  constexpr Nanoseconds most_saved_ns = 200'000;
  const Nanoseconds now_ns = platform_.now();
  const Nanoseconds saved_ns =
      goes_on ? std::min(credit_ns_ - (now_ns - departed_ns_), most_saved_ns) : first_credit_ns;
  credit_ns_ = saved_ns + slowest_member_ns * std::ssize(waiting_.members);
  departed_ns_ = now_ns;
  if (!goes_on || platform_.choose(credit_ns_ >= 0)) return true;
  credit_ns_ = first_credit_ns;
  return false;
}

void Convoy::back_off() {
  constexpr std::uint64_t carried_that_repays_a_stall = 4096;
  constexpr std::uint64_t longest_streak = 1 << 16;
  // One convoy counts once.
  if (std::exchange(backed_off_, true)) return;
  const std::uint64_t longer =
      carried_ < carried_that_repays_a_stall ? std::min(4 * streak_needed_, longest_streak) : 0;
  streak_needed_ = std::max(shortest_streak_, longer);
  streak_ = 0;
}

bool Convoy::keeps_pace(bool& wake_waiters) {
  constexpr std::size_t least_progress = between_looks_ns / slowest_member_ns;
  if (is_running()) pass(cursor_->word_.load(), wake_waiters);
  const std::uint64_t progress = carried_ - std::exchange(carried_at_last_look_, carried_);
  const std::uint64_t due = std::exchange(due_, needs_escort() ? first_ + size() - 1 : 0);
  const bool gate_is_opening = std::exchange(node_finished_, false);
  if (!needs_escort() || first_ > due || platform_.reaches(progress, least_progress, 1)) return true;
  // A runner that is between legs is held up by no task. Nor are nodes that still finish while a submitter
  // floods the lock, and more of them would only make that worse.
  if (!is_running() &&
      (gate_.empty() || (gate_is_opening && platform_.reaches(due_ - due, least_progress, 1))))
    return true;
  back_off();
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
  waiting_.clear();
  gate_.clear();
  first_ = last_loose_ = streak_ = due_ = carried_ = carried_at_last_look_ = 0;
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
      HostTask& task = node.operation.emplace<HostTask>(std::move(member.body));
      if (member.arguments != Member::no_arguments)
        task.arguments = std::move(leg.arguments[member.arguments]);
      link(node, {dependencies, member.dependency_count});
    }
  }
}

}  // namespace dagwright::native
