#include "dispatcher.hpp"

#include <string>
#include <utility>

#include "dagwright/scheduling/scheduler.hpp"
#include "dagwright/scheduling/start_thread.hpp"

namespace dagwright::native {

Dispatcher::Dispatcher(const World& world, const Placement& placement, bool batching,
                       std::function<void()> helper_body)
    : world_(world),
      batching_(batching),
      pile_limit_(world.platform.limit(512, 2)),
      meter_(world.platform),
      graph_(meter_, placement),
      tracker_(world, graph_),
      helper_body_(std::move(helper_body)) {}

Completion Dispatcher::submit(Command& command, Duties& duties) {
  tracker_.validate(command);
  announce(world_, command, meter_);
  const Completion completion = tracker_.submit(command, duties.effects);
  settle(duties);
  return completion;
}

Duties Dispatcher::finish(Completion node) {
  Duties duties;
  graph_.finish(node, duties.effects);
  settle(duties);
  return duties;
}

Duties Dispatcher::complete(Position position) {
  Duties duties;
  graph_.complete(position, duties.effects);
  settle(duties);
  return duties;
}

void Dispatcher::settle(Duties& duties) {
  if (duties.effects.piled && wants_turn()) {
    duties.await_turn = turn_taken_;
    if (!turn_taken_) give_turn(duties);
  }
  call_helpers(duties);
}

bool Dispatcher::wants_turn() {
  if (!batching_) return true;
  Platform& platform = world_.platform;
  if (turn_taken_ || pile_is_for_helper_ || helper_issues_ || graph_.lanes().pile_may_block()) {
    if (graph_.lanes().pile_size() < pile_limit_) return false;
    meter_.charge(Work::pause);
    return true;
  }
  return !platform.choose(pace_.is_ahead(platform));
}

void Dispatcher::call_helpers(Duties& duties) {
  // Whoever has the turn comes here at its end, so no pile is left behind.
  pile_is_for_helper_ = graph_.lanes().pile_size() != 0 && !turn_taken_ && !helper_issues_;
  for (; jobs_announced_ < jobs_for_helpers(); ++jobs_announced_) {
    if (jobs_announced_ < idle_helpers_) {
      ++duties.helpers_to_wake;
    } else if (start_thread(world_.platform, "runtime helper " + std::to_string(helpers_.size() + 1),
                            helper_body_, helpers_)) {
      ++idle_helpers_;
    }
  }
}

Duties Dispatcher::claim_turn() {
  Duties duties;
  if (!turn_taken_ && graph_.lanes().pile_size() != 0) give_turn(duties);
  return duties;
}

HelperJob Dispatcher::first_job() {
  --idle_helpers_;
  if (pile_is_for_helper_) return next_job(std::nullopt);
  --jobs_announced_;
  return {graph_.take_unwatched(), {}};
}

HelperJob Dispatcher::next_job(std::optional<Position> watched) {
  HelperJob job;
  if (watched) {
    job.watched = graph_.next_watched(*watched);
  } else {
    job.duties = claim_turn();
    helper_issues_ = job.duties.turn.has_value();
  }
  if (job.is_idle()) ++idle_helpers_;
  return job;
}

std::vector<ThreadId> Dispatcher::stop_helpers() {
  stopping_ = true;
  return helpers_;
}

void Dispatcher::give_turn(Duties& duties) {
  // Paused submitters may go on filling the pile during the turn.
  duties.effects.wake_waiters |= graph_.lanes().pile_size() >= pile_limit_;
  duties.turn = begin_turn();
}

Turn Dispatcher::begin_turn() {
  Turn turn = std::move(spare_turn_);
  turn.timed = batching_ && pace_.wants_turn_timed();
  turn_taken_ = true;
  if (std::exchange(pile_is_for_helper_, false)) --jobs_announced_;
  graph_.lanes().take_pile(turn.pile);
  return turn;
}

Duties Dispatcher::end_turn(Turn turn) {
  Duties duties;
  turn_taken_ = false;
  if (turn.timed) pace_.turn_ended(turn.began_ns, turn.ended_ns);
  graph_.lanes().publish(turn.report);
  for (const Position position : turn.report.completed) graph_.complete(position, duties.effects);
  meter_.charge(Work::batched, turn.report.batched);
  meter_.charge(Work::pause, turn.report.pauses);
  turn.report.clear();
  spare_turn_ = std::move(turn);
  duties.effects.wake_waiters = true;
  call_helpers(duties);
  return duties;
}

WaitStep Dispatcher::query(Completion completion) const {
  graph_.validate(completion);
  const Completion resolved = graph_.nodes().resolve(completion);
  WaitStep step;
  if (is_node(resolved)) return step;
  step.complete = resolved.sequence == 0 || graph_.lanes().is_complete(position_of(resolved));
  if (!step.complete && graph_.lanes().is_issued(position_of(resolved)))
    step.cover = graph_.lanes().cover(position_of(resolved));
  return step;
}

WaitStep Dispatcher::advance(Completion completion) {
  WaitStep step = query(completion);
  if (step.complete) return step;
  pace_.caller_waited();
  const Completion resolved = graph_.nodes().resolve(completion);
  if (is_node(resolved)) {
    graph_.note_awaited(resolved);
    return step;
  }
  graph_.lanes().note_awaited(position_of(resolved));
  if (!step.cover && !turn_taken_) step.turn = begin_turn();
  return step;
}

bool Dispatcher::can_advance(Completion completion) const {
  const Completion resolved = graph_.nodes().resolve(completion);
  return !is_node(resolved) &&
         (resolved.sequence == 0 || !turn_taken_ || graph_.lanes().is_issued(position_of(resolved)));
}

bool Dispatcher::request(Completion access) {
  if (graph_.is_granted(access)) return true;
  pace_.caller_waited();
  graph_.note_awaited(access);
  return false;
}

}  // namespace dagwright::native
