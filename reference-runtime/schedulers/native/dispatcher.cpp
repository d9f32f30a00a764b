#include "dispatcher.hpp"

#include <string>
#include <utility>

#include "dagwright/scheduling/scheduler.hpp"
#include "dagwright/scheduling/start_thread.hpp"

namespace dagwright::native {

Dispatcher::Dispatcher(const World& world, const Placement& placement, bool batching,
                       const Convoy::Setup& convoy, std::function<void()> helper_body)
    : world_(world),
      batching_(batching),
      meter_(world.platform),
      graph_(world.platform, meter_, placement, convoy),
      tracker_(world, graph_),
      helper_body_(std::move(helper_body)) {}

Completion Dispatcher::submit(Command& command, Duties& duties) {
  tracker_.validate(command);
  if (std::holds_alternative<Launch>(command.operation)) pace_.note_kernel();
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

Duties Dispatcher::finish_job(Completion node, std::optional<Position>& to_watch) {
  Duties duties;
  const std::size_t unwatched = graph_.unwatched();
  graph_.finish(node, duties.effects);
  if (!duties.effects.first_host_job && graph_.unwatched() > unwatched) to_watch = graph_.take_unwatched();
  settle(duties);
  return duties;
}

Duties Dispatcher::end_watch(Position watched, std::optional<Position> reached) {
  Duties duties;
  if (reached) graph_.complete(*reached, duties.effects);
  if (const std::optional<Position> next = graph_.next_watched(watched)) graph_.leave_unwatched(*next);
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
    if (!pile_is_full()) return false;
    meter_.charge(Work::pause);
    return true;
  }
  return !platform.choose(pace_.is_ahead(platform));
}

bool Dispatcher::pile_is_full() const {
  constexpr std::size_t full_pile = 512;
  return world_.platform.reaches(graph_.lanes().pile_size(), full_pile, 2);
}

void Dispatcher::call_helpers(Duties& duties) {
  // Whoever has the turn comes here at its end, so no pile is left behind.
  pile_is_for_helper_ = graph_.lanes().pile_size() != 0 && !turn_taken_ && !helper_issues_;
  if (escort_ == Escort::none && graph_.convoy().needs_escort()) escort_ = Escort::called;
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
  if (pile_is_for_helper_) return next_job(std::nullopt, std::nullopt);
  --jobs_announced_;
  if (graph_.unwatched() == 0) return look_at_convoy();
  HelperJob job;
  watch(graph_.take_unwatched(), job);
  return job;
}

HelperJob Dispatcher::next_job(std::optional<Position> watched, std::optional<Position> reached) {
  HelperJob job;
  if (reached) job.duties = complete(*reached);
  if (!watched) {
    helper_issues_ = true;
    job.duties = claim_turn();
    helper_issues_ = job.duties.turn.has_value();
  } else if (job.duties.turn || job.duties.await_turn) {
    // The driver may hold it up, so it takes on nothing more until it is back.
    job.watched = watched;
  } else if (const std::optional<Position> next = graph_.next_watched(*watched)) {
    watch(*next, job);
  }
  job.is_last = !job.watched && !job.duties.turn;
  if (job.is_last) ++idle_helpers_;
  return job;
}

HelperJob Dispatcher::look_at_convoy() {
  HelperJob job;
  if (!graph_.convoy().keeps_pace(job.duties.effects.wake_waiters)) graph_.disband(job.duties.effects);
  job.escorts = graph_.convoy().needs_escort();
  escort_ = job.escorts ? Escort::present : Escort::none;
  job.is_last = !job.escorts;
  if (job.is_last) ++idle_helpers_;
  return job;
}

void Dispatcher::watch(Position position, HelperJob& job) {
  job.watched = position;
  job.progress.left.positions.add(position);
  advance(job.progress);
}

std::vector<ThreadId> Dispatcher::stop_helpers() {
  stopping_ = true;
  return helpers_;
}

void Dispatcher::give_turn(Duties& duties) {
  // Paused submitters may go on filling the pile during the turn.
  duties.effects.wake_waiters |= pile_is_full();
  duties.turn = begin_turn();
}

Turn Dispatcher::begin_turn() {
  Turn turn = std::move(spare_turn_);
  turn.timed = batching_ && pace_.wants_turn_timed();
  turn_taken_ = true;
  if (std::exchange(pile_is_for_helper_, false)) --jobs_announced_;
  graph_.lanes().take_pile(turn.pile, helper_issues_);
  return turn;
}

Duties Dispatcher::end_turn(Turn turn) {
  Duties duties;
  turn_taken_ = false;
  if (turn.timed) pace_.turn_ended(turn.began_ns, turn.ended_ns);
  graph_.lanes().publish(turn.report);
  for (const Position position : turn.report.news.completed) graph_.complete(position, duties.effects);
  meter_.charge(Work::batched, turn.report.batched);
  turn.report.clear();
  spare_turn_ = std::move(turn);
  duties.effects.wake_waiters = true;
  call_helpers(duties);
  return duties;
}

std::optional<Duties> Dispatcher::expect(const Frontier& awaited) {
  if (awaited.nodes.empty()) return std::nullopt;
  graph_.convoy().end_streak();
  if (!graph_.convoy().could_delay(awaited)) return std::nullopt;
  Duties duties;
  graph_.disband(duties.effects);
  return duties;
}

Progress Dispatcher::query(Completion completion) const {
  graph_.validate(completion);
  const Completion pending = graph_.pending(completion);
  Progress progress;
  if (pending.sequence != 0 && !is_node(pending) && graph_.lanes().is_issued(position_of(pending))) {
    progress.cover = graph_.lanes().cover(position_of(pending));
  } else {
    progress.left.add(pending);
  }
  return progress;
}

void Dispatcher::advance(Progress& progress) {
  while (!progress.left.empty() && graph_.pending(progress.left.last()).sequence == 0)
    progress.left.drop_last();
  if (progress.left.empty()) return;
  pace_.caller_waited();
  const Completion next = graph_.pending(progress.left.last());
  if (is_node(next)) return graph_.note_awaited(next);
  graph_.lanes().note_awaited(position_of(next));
  if (graph_.lanes().is_issued(position_of(next))) {
    progress.cover = graph_.lanes().cover(position_of(next));
    progress.left.drop_last();
  } else if (!turn_taken_) {
    progress.turn = begin_turn();
  }
}

bool Dispatcher::can_advance(const Progress& progress) const {
  const Completion next = graph_.nodes().resolve(progress.left.last());
  return !is_node(next) &&
         (next.sequence == 0 || !turn_taken_ || graph_.lanes().is_issued(position_of(next)));
}

bool Dispatcher::request(Completion access) {
  if (graph_.is_granted(access)) return true;
  pace_.caller_waited();
  graph_.note_awaited(access);
  return false;
}

}  // namespace dagwright::native
