#include "native_scheduler.hpp"

#include <cstdint>
#include <utility>

namespace dagwright::native {
namespace {

/// Submitters pause at this size. The pile holds only device work that needs nothing more from the host.
constexpr std::size_t pile_limit = 512;

}  // namespace

NativeScheduler::NativeScheduler(const Services& services, const Options& options)
    : services_(services),
      platform_(services.world.platform),
      driver_(services.world.driver),
      lanes_per_group_(options.lanes),
      batching_(options.batching),
      streams_(platform_, driver_),
      state_(platform_, services.world, options.placement),
      progress_(platform_),
      issuer_(platform_, services, options.batching && driver_.traits().batches),
      helpers_(platform_, "runtime helper", {SIZE_MAX, false},
               [this](HelperJob& lane) -> std::optional<HelperJob> {
                 lane ? watch(*lane) : issue_until_idle();
                 return std::nullopt;
               }),
      host_workers_(platform_, "host worker",
                    {options.host_threads.value_or(platform_.cores()), !options.host_threads},
                    [this](HostJob& job) { return run(job); }) {}

NativeScheduler::~NativeScheduler() {
  {
    auto state = state_.lock();
    wait_for(state, state->tracker.all_outstanding());
  }
  host_workers_.stop();
  helpers_.stop();
}

QueueId NativeScheduler::add_queue(const QueueOptions& options) {
  const auto streams = streams_.lock();
  const LaneGroupId transfers = lanes_for(*streams, {false, options.device, Priority::normal});
  const LaneGroupId lanes = lanes_for(*streams, options);
  return state_.lock()->tracker.add_queue(options, lanes, transfers);
}

LaneGroupId NativeScheduler::lanes_for(StreamSet& streams, const QueueOptions& options) {
  const std::pair key(options.device, options.priority);
  if (!options.in_order && streams.shared_groups.contains(key)) return streams.shared_groups[key];
  const auto created =
      streams.create(options.device, options.priority, options.in_order ? 1 : lanes_per_group_);
  const LaneGroupId group = state_.lock()->graph.lanes().add_group(
      options.device, location_of(services_.world, options.device), created);
  if (!options.in_order) streams.shared_groups[key] = group;
  return group;
}

BufferId NativeScheduler::add_buffer(const BufferStorage& storage) {
  return state_.lock()->tracker.add_buffer(storage);
}

void NativeScheduler::remove_buffer(BufferId buffer) {
  auto state = state_.lock();
  wait_for(state, state->tracker.close(buffer));
  state->tracker.forget(buffer);
}

Completion NativeScheduler::submit(Command& command) {
  Effects effects;
  auto state = state_.lock();
  state->tracker.validate(command);
  announce(services_.world, command, state->meter);
  const Completion completion = state->tracker.submit(command, effects);
  settle(state, effects);
  return completion;
}

void NativeScheduler::await_access(Completion access) {
  auto state = state_.lock();
  state->pace.caller_waited();
  state->graph.note_awaited(access);
  state.wait(progress_, [&](const State& now) { return now.graph.is_granted(access); });
}

void NativeScheduler::release(Completion access) {
  Effects effects;
  auto state = state_.lock();
  state->graph.finish(access, effects);
  settle(state, effects);
}

void NativeScheduler::wait(Completion completion) {
  auto state = state_.lock();
  wait_for(state, completion);
}

void NativeScheduler::wait(QueueId queue) {
  auto state = state_.lock();
  wait_for(state, Frontier(state->tracker.outstanding(queue)));
}

bool NativeScheduler::is_complete(Completion completion) {
  auto state = state_.lock();
  const Completion resolved = state->graph.nodes().resolve(completion);
  if (resolved.sequence == 0 || is_node(resolved)) return resolved.sequence == 0;
  const Position position = position_of(resolved);
  Lanes& lanes = state->graph.lanes();
  if (lanes.is_complete(position) || !lanes.is_issued(position)) return lanes.is_complete(position);
  const Cover cover = lanes.cover(position);
  state.unlock();

  bool complete = true;
  services_.errors.attempt(
      [&] { complete = cover.event ? driver_.query(*cover.event) : driver_.query(cover.stream); });
  if (!complete) return false;
  Effects effects;
  state.relock();
  state->graph.complete(cover.reaches, effects);
  settle(state, effects);
  return true;
}

void NativeScheduler::publish_work() {
  state_.lock()->meter.publish();
  issuer_.lock()->meter().publish();
}

void NativeScheduler::wait_for(Lock& state, const Frontier& frontier) {
  // Newest first: the older ones have usually finished by then, and wake nobody.
  for (std::size_t index = frontier.nodes.size(); index > 0; --index)
    wait_for(state, frontier.nodes[index - 1]);
  for (const Position position : frontier.positions) wait_for(state, position);
}

void NativeScheduler::wait_for(Lock& state, Completion completion) {
  const auto resolved = [&](const State& now) { return !is_node(now.graph.nodes().resolve(completion)); };
  if (!resolved(*state)) {
    state->pace.caller_waited();
    state->graph.note_awaited(completion);
    state.wait(progress_, resolved);
  }
  const Completion placed = state->graph.nodes().resolve(completion);
  if (placed.sequence != 0) wait_for(state, position_of(placed));
}

void NativeScheduler::wait_for(Lock& state, Position position) {
  const auto issued = [&](const State& now) { return now.graph.lanes().is_issued(position); };
  if (state->graph.lanes().is_complete(position)) return;
  state->pace.caller_waited();
  state->graph.lanes().note_awaited(position);
  if (!issued(*state)) {
    state.wait(progress_, [&](const State& now) { return issued(now) || !now.turn_taken; });
    if (!issued(*state)) {
      Effects effects;
      take_turn(state, effects);
      hand_out(state, effects);
      state.relock();
    }
    if (state->graph.lanes().is_complete(position)) return;
  }

  const Cover cover = state->graph.lanes().cover(position);
  state.unlock();
  services_.errors.attempt([&] { cover.event ? driver_.wait(*cover.event) : driver_.wait(cover.stream); });
  state.relock();
  Effects effects;
  state->graph.complete(cover.reaches, effects);
  if (effects.empty()) return;
  settle(state, effects);
  state.relock();
}

void NativeScheduler::settle(Lock& state, Effects& effects) {
  if (effects.piled && wants_turn(*state)) {
    if (state->turn_taken || effects.has_host_work()) {
      // Nothing that is ready may be held up while this thread waits for the driver.
      hand_out(state, effects);
      state.relock();
      state.wait(progress_,
                 [&](const State& now) { return !now.turn_taken || now.graph.lanes().pile_size() == 0; });
    }
    if (!state->turn_taken && state->graph.lanes().pile_size() != 0) take_turn(state, effects);
  }
  hand_out(state, effects);
}

bool NativeScheduler::wants_turn(State& state) {
  if (!batching_) return true;
  const Lanes& lanes = state.graph.lanes();
  if (state.turn_taken || state.helper_called || lanes.pile_may_block()) {
    return platform_.choose(lanes.pile_size() >= pile_limit);
  }
  return !platform_.choose(state.pace.is_ahead(platform_.now()));
}

void NativeScheduler::take_turn(Lock& state, Effects& effects) {
  Turn turn = std::move(state->spare_turn);
  state->turn_taken = true;
  state->graph.lanes().take_pile(turn.pile);
  state.unlock();
  if (turn.pile.size() >= pile_limit) progress_.notify_all();

  const Nanoseconds began_ns = batching_ ? platform_.now() : 0;
  issuer_.lock()->issue(turn.pile, turn.report);
  turn.pile.clear();
  const Nanoseconds ended_ns = batching_ ? platform_.now() : 0;

  state.relock();
  state->turn_taken = false;
  state->pace.turn_ended(began_ns, ended_ns);
  state->graph.lanes().publish(turn.report);
  for (const Position position : turn.report.completed) state->graph.complete(position, effects);
  state->spare_turn = std::move(turn);
  effects.wake_waiters = true;
}

void NativeScheduler::hand_out(Lock& state, Effects& effects) {
  const bool call_helper =
      state->graph.lanes().pile_size() != 0 && !state->turn_taken && !state->helper_called;
  state->helper_called |= call_helper;
  state.unlock();

  if (effects.wake_waiters) progress_.notify_all();
  if (call_helper) helpers_.post(std::nullopt);
  for (const LaneId lane : effects.lanes_to_watch) helpers_.post(lane);
  if (effects.first_host_job) host_workers_.post(std::move(*effects.first_host_job));
  for (HostJob& job : effects.more_host_jobs) host_workers_.post(std::move(job));
  effects.clear();
}

std::optional<HostJob> NativeScheduler::run(HostJob& job) {
  run_host_task(services_, job.command, job.queue, job.task);
  // What the body captured is gone before anyone can see the task complete.
  job.task.body = nullptr;
  platform_.checkpoint("retiring a host task", job);

  Effects effects;
  auto state = state_.lock();
  state->graph.finish(job.node, effects);
  std::optional<HostJob> next;
  if (!effects.piled) next = std::exchange(effects.first_host_job, std::nullopt);
  settle(state, effects);
  return next;
}

void NativeScheduler::issue_until_idle() {
  for (;;) {
    platform_.checkpoint("going to the pile");
    auto state = state_.lock();
    // Whoever has the turn calls a helper again if it leaves a pile behind.
    if (state->turn_taken || state->graph.lanes().pile_size() == 0) {
      state->helper_called = false;
      return;
    }
    Effects effects;
    take_turn(state, effects);
    hand_out(state, effects);
  }
}

void NativeScheduler::watch(LaneId lane) {
  for (;;) {
    platform_.checkpoint("watching a lane", lane);
    auto state = state_.lock();
    const std::optional<Position> watched = state->graph.next_watched(lane);
    if (!watched) return;
    wait_for(state, *watched);
  }
}

}  // namespace dagwright::native
