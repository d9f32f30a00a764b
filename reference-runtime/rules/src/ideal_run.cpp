#include "ideal_run.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

#include "dagwright/rules/monitor.hpp"
#include "wording.hpp"

namespace dagwright::rules {
namespace {

using Kind = Program::Kind;

CommandId id_of(Program::OpIndex op) { return CommandId{std::uint64_t{op} + 1}; }
Program::OpIndex op_at(CommandId command) { return static_cast<Program::OpIndex>(index_of(command) - 1); }

Operation operation_of(Kind kind) {
  switch (kind) {
    case Kind::kernel:
      return Launch{};
    case Kind::copy:
      return Copy{};
    case Kind::fill:
      return Fill{};
    case Kind::host_task:
      return HostTask{};
    case Kind::barrier:
      return Barrier{};
    default:
      return HostAccess{};
  }
}

bool conflict(const Program::Use& one, const Program::Use& other) {
  return one.storage == other.storage && (writes(one.mode) || writes(other.mode)) &&
         one.range.begin < other.range.end && other.range.begin < one.range.end;
}

}  // namespace

IdealRun::IdealRun(const Program& program, Promises promises) : program_(&program), promises_(promises) {
  for (std::uint32_t queue = 0; queue < program.queues.size(); ++queue)
    ordering_.add_queue(QueueId{queue}, program.queues[queue].in_order);
  for (ActorId thread = 0; thread < program.threads.size(); ++thread) {
    const Program::Slice ops = program.threads[thread].ops;
    if (ops.count != 0) actors_[thread] = {ops.first, ops.end()};
  }
}

CommandId IdealRun::command_of(OpIndex event) const {
  if (event == Program::no_event) return CommandId::none;
  return program_->ops[event].kind == Kind::receive ? received_.at(event) : id_of(event);
}

std::vector<IdealRun::ActorId> IdealRun::movable() const {
  std::vector<ActorId> ids;
  for (const auto& [id, actor] : actors_) {
    if (is_enabled(id, actor)) ids.push_back(id);
  }
  return ids;
}

bool IdealRun::can_move(ActorId id) const { return actors_.contains(id) && is_enabled(id, actors_.at(id)); }

bool IdealRun::takes_the_host_thread(OpIndex op) const {
  return !promises_.host_tasks_at_once && program_->ops[op].kind == Kind::host_task;
}

CommandSet IdealRun::asked_for() const {
  std::vector<CommandId> asked(flushed_.begin(), flushed_.end());
  for (const auto& [id, actor] : actors_) {
    if (is_command(id)) break;
    const Program::Op& op = program_->ops[actor.next];
    if (op.kind == Kind::wait_event) asked.push_back(command_of(program_->events_of(op).front()));
    if (op.kind == Kind::acquire) asked.push_back(id_of(actor.next));
    asked.insert(asked.end(), actor.needs.begin(), actor.needs.end());
  }
  CommandSet all;
  for (std::size_t next = 0; next < asked.size(); ++next) {
    if (!is_pending(asked[next]) || !all.insert(asked[next]).second) continue;
    const CommandSet& earlier = ordering_.pending().at(asked[next]).must_follow;
    asked.insert(asked.end(), earlier.begin(), earlier.end());
  }
  return all;
}

bool IdealRun::may_hang(const std::vector<ActorId>& movable) const {
  // Once the threads have ended, the run waits for every queue.
  if (promises_.starts_unasked || actors_.empty() || is_command(actors_.begin()->first))
    return movable.empty() && !finished();
  const CommandSet asked = asked_for();
  return std::ranges::all_of(
      movable, [&](ActorId id) { return actors_.at(id).queued && !asked.contains(id_of(op_of(id))); });
}

bool IdealRun::is_enabled(ActorId id, const Actor& actor) const {
  if (actor.queued) return !host_busy_ || !takes_the_host_thread(op_of(id));
  if (actor.next == actor.end) return true;
  const Program::Op& op = program_->ops[actor.next];
  switch (op.kind) {
    case Kind::acquire:
      return !actor.begun || ordering_.pending().at(id_of(actor.next)).started;
    case Kind::wait_event:
    case Kind::poll:
      return !is_pending(command_of(program_->events_of(op).front()));
    case Kind::lock:
      return !lock_owners_.contains(op.object);
    case Kind::await:
      return flags_.contains(op.object);
    case Kind::receive:
      return channels_.contains(op.object);
    default:
      return std::ranges::none_of(std::views::reverse(actor.needs),
                                  [&](CommandId command) { return is_pending(command); });
  }
}

void IdealRun::move(ActorId id) {
  Actor& actor = actors_.at(id);
  if (std::exchange(actor.queued, false)) {
    host_busy_ |= takes_the_host_thread(op_of(id));
    ordering_.start(id_of(op_of(id)));
  } else if (actor.next == actor.end) {
    actors_.erase(id);
    if (program_->ops[op_of(id)].kind == Kind::host_task) host_busy_ = false;
    finish(id_of(op_of(id)));
  } else if (perform(id, actor)) {
    actor = {actor.next + 1, actor.end};
    if (actor.next == actor.end && !is_command(id)) actors_.erase(id);
  } else {
    actor.begun = true;
  }
}

bool IdealRun::perform(ActorId id, Actor& actor) {
  const Program::Op& op = program_->ops[actor.next];
  if (actor.begun) return true;
  if (op.is_command() || op.kind == Kind::acquire) submit(actor.next);
  switch (op.kind) {
    case Kind::acquire:
      return false;
    case Kind::release:
      finish(id_of(op.object));
      break;
    case Kind::destroy:
    case Kind::free:
      freed_by_.emplace(op.object, actor.next);
      actor.needs = ordering_.users_of(BufferId{op.object});
      break;
    case Kind::wait_queue:
      actor.needs = ordering_.pending_on(QueueId{op.object});
      break;
    case Kind::flush:
      if (!promises_.starts_unasked) flushed_.merge(CommandSet(ordering_.pending_on(QueueId{op.object})));
      break;
    case Kind::lock:
      lock_owners_[op.object] = id;
      break;
    case Kind::unlock:
      lock_owners_.erase(op.object);
      break;
    case Kind::set:
      flags_.insert(op.object);
      break;
    case Kind::send:
      channels_[op.object].push_back(command_of(program_->events_of(op).front()));
      break;
    case Kind::receive:
      received_[actor.next] = channels_[op.object].front();
      channels_[op.object].pop_front();
      if (channels_[op.object].empty()) channels_.erase(op.object);
      break;
    default:
      break;
  }
  return actor.needs.empty();
}

void IdealRun::submit(OpIndex index) {
  const Program::Op& op = program_->ops[index];
  Command command;
  command.identity = {id_of(index), program_->sites[op.site].label};
  command.origin = program_->sites[op.site].origin;
  command.queue = QueueId{op.object};
  command.operation = operation_of(op.kind);
  for (const Program::Use& use : program_->uses_of(op)) {
    if (program_->is_tracked(use))
      command.accesses.push_back({nullptr, BufferId{use.storage}, use.mode, use.range});
  }
  for (const OpIndex event : program_->events_of(op)) command.after.push_back({command_of(event), {}});
  ordering_.submit(command);
  if (is_pending(id_of(index)) && ordering_.pending().at(id_of(index)).must_follow.empty())
    start(id_of(index));
}

void IdealRun::start(CommandId command) {
  const Program::Op& op = program_->ops[op_at(command)];
  const bool queued =
      op.kind != Kind::acquire && (!promises_.starts_unasked || takes_the_host_thread(op_at(command)));
  if (!queued) ordering_.start(command);
  if (op.kind != Kind::acquire)
    actors_[program_->threads.size() + op_at(command)] = {op.body.first, op.body.end(), false, queued};
}

void IdealRun::finish(CommandId command) {
  for (const CommandId ready : ordering_.finish(command)) start(ready);
}

std::vector<IdealRun::ActiveUse> IdealRun::active_uses() const {
  std::vector<ActiveUse> active;
  const auto add = [&](ActorId actor, OpIndex op, bool tracked) {
    for (const Program::Use& use : program_->uses_of(program_->ops[op])) {
      if (program_->is_tracked(use) == tracked) active.push_back({actor, op, &use});
    }
  };
  for (const auto& [id, actor] : actors_) {
    if (actor.queued || actor.begun) continue;
    if (is_command(id)) add(id, op_of(id), false);
    if (actor.next == actor.end) continue;
    const Kind next = program_->ops[actor.next].kind;
    add(id, actor.next, next != Kind::work && next != Kind::free);
  }
  return active;
}

std::optional<std::string> IdealRun::race() const {
  std::vector<ActiveUse> active = active_uses();
  for (const auto& [actor, op, use] : active) {
    if (freed_by_.contains(use->storage))
      return describe_race(*program_, freed_by_.at(use->storage), op, use->storage);
  }
  std::erase_if(active, [&](const ActiveUse& one) { return program_->is_tracked(*one.use); });
  for (auto one = active.begin(); one != active.end(); ++one) {
    for (auto other = active.begin(); other != one; ++other) {
      if (one->actor != other->actor && conflict(*one->use, *other->use))
        return describe_race(*program_, one->op, other->op, one->use->storage);
    }
  }
  return std::nullopt;
}

WaitForGraph IdealRun::wait_for_graph() const {
  Monitor monitor(ordering_);
  for (ActorId thread = 0; thread < program_->threads.size(); ++thread) {
    monitor.named(Named::thread, thread, program_->threads[thread].name);
    const Program::Slice ops = program_->threads[thread].ops;
    for (auto held = ordering_.pending().lower_bound(id_of(ops.first));
         held != ordering_.pending().lower_bound(id_of(ops.end())); ++held) {
      if (held->second.started && program_->ops[op_at(held->first)].kind == Kind::acquire)
        monitor.started_on_host(ThreadId{thread}, held->first);
    }
  }
  for (std::uint32_t queue = 0; queue < program_->queues.size(); ++queue)
    monitor.named(Named::queue, queue, program_->queues[queue].name);
  for (const auto& [lock, owner] : lock_owners_) monitor.lock_taken(ThreadId{owner}, lock);

  for (const auto& [id, actor] : actors_) {
    if (actor.queued) continue;
    if (is_command(id)) monitor.started_on_host(ThreadId{id}, id_of(op_of(id)));
    const Program::Op& op = program_->ops[actor.next];
    Wait wait{Wait::Kind::queue, op.object, program_->sites[op.site].origin, {}};
    if (op.kind == Kind::acquire) wait = {Wait::Kind::accessor, index_of(id_of(actor.next)), wait.origin, {}};
    if (op.kind == Kind::wait_event || op.kind == Kind::poll)
      wait = {Wait::Kind::event, index_of(command_of(program_->events_of(op).front())), wait.origin, {}};
    if (op.kind == Kind::destroy) {
      wait.kind = Wait::Kind::buffer;
      monitor.named(Named::buffer, op.object, program_->storage[op.object].name);
    }
    if (op.kind >= Kind::lock) {
      wait.kind = op.kind == Kind::lock    ? Wait::Kind::lock
                  : op.kind == Kind::await ? Wait::Kind::flag
                                           : Wait::Kind::channel;
      wait.name = program_->shared_names[op.object];
    }
    monitor.blocked(ThreadId{id}, wait);
  }
  return monitor.wait_for_graph();
}

}  // namespace dagwright::rules
