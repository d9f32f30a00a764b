#include "thread_player.hpp"

#include <algorithm>
#include <iterator>
#include <ranges>

#include "step_walk.hpp"

namespace dagwright::scenarios {

ThreadPlayer::ThreadPlayer(Performance& performance, std::uint32_t thread)
    : performance_(performance),
      runtime_(performance.runtime),
      platform_(runtime_.world().platform),
      script_(performance.scenario.threads[thread]),
      meter_(platform_),
      builder_(performance, thread),
      events_(script_.event_names) {}

ThreadPlayer::Tally ThreadPlayer::play() {
  if (Observer* const observer = runtime_.world().observer) {
    observer->named(Named::thread, index_of(platform_.current_thread()), script_.name);
  }
  performance_.sync.start_together();
  tally_.began_ns = platform_.now();
  const auto meet = [this] {
    performance_.sync.throw_if_aborted();
    meter_.charge(Work::player_step);
  };
  walk_steps(script_.steps, indexes_, meet, [this](const Step& step) {
    platform_.checkpoint("before a step", step.number, indexes_, builder_, events_, accessors_, locks_);
    play(step);
    performance_.sync.require_room(step.place);
  });
  tally_.time.total_ns = platform_.now() - tally_.began_ns;

  locks_.require_none("the thread");
  if (!accessors_.empty()) {
    const Held& held = accessors_.front();
    refuse_unreleased(*held.step, performance_.scenario.objects[held.object]);
  }
  return tally_;
}

void ThreadPlayer::play(const Step& step) {
  Nanoseconds& wait_ns = tally_.time.wait_ns;
  switch (step.kind) {
    case StepKind::kernel:
    case StepKind::host_task:
    case StepKind::copy:
    case StepKind::fill:
    case StepKind::barrier:
      return submit(step);
    case StepKind::acquire:
      return timed(wait_ns, [&] { acquire(step); });
    case StepKind::release:
      return release(step);
    case StepKind::wait_event:
      return timed(wait_ns, [&] { runtime_.wait(event_of(*step.subject), origin_of(step)); });
    case StepKind::wait_queue:
      return timed(wait_ns, [&] { queue_of(step).wait(origin_of(step)); });
    case StepKind::query:
      return timed(wait_ns, [&] { runtime_.is_complete(event_of(*step.subject)); });
    case StepKind::poll:
      return timed(wait_ns, [&] { runtime_.poll(event_of(*step.subject), origin_of(step)); });
    case StepKind::flush:
      return queue_of(step).flush();
    case StepKind::destroy:
    case StepKind::free:
      return timed(wait_ns, [&] {
        Stage& stage = performance_.stage;
        stage.dispose(stage.live_object(step.subject->member(indexes_), step.place), step);
      });
    case StepKind::send:
      return performance_.sync.send(sync_name(step, *step.other, indexes_), event_of(*step.subject));
    case StepKind::receive:
      return timed(wait_ns, [&] {
        bind(*step.subject, performance_.sync.receive(sync_name(step, *step.other, indexes_)));
      });
    case StepKind::repeat:
      return;
    default:
      return timed(step.kind == StepKind::work ? tally_.time.work_ns : wait_ns, [&] { act(step); });
  }
}

void ThreadPlayer::submit(const Step& step) {
  const Queue& queue = queue_of(step);
  CommandGroup group = builder_.build(step, indexes_, queue.device());
  NamedCount events(step);
  for (const Reference& name : step.after) {
    const Reference::Span members = events.add(name.span(indexes_));
    for (std::int64_t index = members.first; index <= members.last; ++index)
      group.after(event_at(name, index));
  }
  if (!step.event) group.discard_event();
  Event event;
  timed(tally_.time.submit_ns, [&] { event = queue.submit(group, origin_of(step)); });
  ++tally_.commands;
  if (step.event) bind(*step.event, event);
}

void ThreadPlayer::acquire(const Step& step) {
  const std::uint32_t object = step.subject->member(indexes_);
  accessors_.push_back(
      {object, &step, builder_.acquire(step, performance_.stage.live_object(object, step.place))});
}

void ThreadPlayer::release(const Step& step) {
  const std::uint32_t object = step.subject->member(indexes_);
  const auto newest = std::ranges::find_if(std::views::reverse(accessors_),
                                           [&](const Held& held) { return held.object == object; });
  if (newest == accessors_.rend()) {
    refuse_release(step, performance_.scenario.objects[object]);
  }
  newest->accessor.release();
  accessors_.erase(std::next(newest).base());
}

void ThreadPlayer::act(const Step& step) {
  const HostAction action = HostAction::of(step, indexes_);
  performance_.stage.require_live(step, indexes_);
  locks_.note(action);
  action.perform(platform_, performance_.sync);
}

const Queue& ThreadPlayer::queue_of(const Step& step) const {
  return performance_.stage.queues()[step.queue ? step.queue->member(indexes_) : 0];
}

Event ThreadPlayer::event_at(const Reference& name, std::int64_t index) const {
  const auto bound = events_[name.base].find(index);
  return bound == events_[name.base].end() ? Event{} : bound->second;
}

void ThreadPlayer::bind(const Reference& name, Event event) {
  if (events_[name.base].insert_or_assign(name.span(indexes_).first, event).second)
    performance_.sync.note_bound();
}

}  // namespace dagwright::scenarios
