#include "native_scheduler.hpp"

#include <algorithm>
#include <cstdint>
#include <utility>

namespace dagwright::native {

NativeScheduler::NativeScheduler(const Services& services, const Options& options)
    : services_(services),
      platform_(services.world.platform),
      driver_(services.world.driver),
      lanes_per_group_(options.lanes),
      splits_kernel_cache_(options.common.splits_kernel_cache),
      has_elastic_pool_(!options.common.host_threads),
      streams_(platform_, driver_),
      cursor_(platform_),
      dispatcher_(
          platform_, services.world, options.placement, options.batching,
          Convoy::Setup{options.batching && has_elastic_pool_ ? &cursor_ : nullptr, options.convoy_after},
          [this] { help(); }),
      progress_(platform_),
      helper_wanted_(platform_),
      issuer_(platform_, services, options.batching && driver_.traits().batches),
      host_workers_(platform_, "host worker", options.common.host_pool(platform_),
                    [this](HostJob& job) { return run(job); }) {}

template <class Take>
void NativeScheduler::wait_for(const Take& take_frontier) {
  const Recap recap(platform_);
  Progress progress;
  std::optional<Duties> first_duties;
  {
    const auto dispatcher = dispatcher_.lock();
    progress.left = take_frontier(*dispatcher);
    first_duties = dispatcher->expect(progress.left);
    dispatcher->advance(progress);
  }
  if (first_duties) hand_out(*first_duties);
  while (const std::optional<Position> reached = await_device(progress, recap)) {
    Duties duties;
    {
      const auto dispatcher = dispatcher_.lock();
      duties = dispatcher->complete(*reached);
      dispatcher->advance(progress);
    }
    recap.keep_only("learnt of a completion", progress, duties);
    carry_out(duties);
  }
}

std::optional<Position> NativeScheduler::await_device(Progress& progress, const Recap& recap) {
  for (recap.keep_only("waiting", progress); !progress.cover; recap.keep_only("waiting", progress)) {
    if (progress.left.empty()) return std::nullopt;
    if (progress.turn) {
      Duties duties;
      duties.turn.swap(progress.turn);
      carry_out(duties);
      recap.keep_only("waiting", progress);
    }
    dispatcher_.lock_when(progress_, [&](const Dispatcher& now) { return now.can_advance(progress); })
        ->advance(progress);
  }
  const Cover cover = *std::exchange(progress.cover, std::nullopt);
  cover.wait(services_);
  recap.keep_only("waited for the device", progress, cover.reaches);
  return cover.reaches;
}

NativeScheduler::~NativeScheduler() {
  wait_for([](Dispatcher& dispatcher) { return dispatcher.tracker().all_outstanding(); });
  host_workers_.stop();
  const Recap recap(platform_);
  const std::vector<ThreadId> helpers = dispatcher_.lock()->stop_helpers();
  recap.keep_only("stopping helpers", helpers);
  helper_wanted_.notify_all();
  for (const ThreadId helper : helpers) platform_.join(helper);
}

QueueId NativeScheduler::add_queue(const QueueOptions& options) {
  const auto streams = streams_.lock();
  const LaneGroupId transfers = lanes_for(*streams, {false, options.device, Priority::normal});
  const LaneGroupId lanes = lanes_for(*streams, options);
  return dispatcher_.lock()->tracker().add_queue(options, lanes, transfers);
}

LaneGroupId NativeScheduler::lanes_for(Streams& streams, const QueueOptions& options) {
  const std::pair key(options.device, options.priority);
  if (!options.in_order && streams.shared_groups.contains(key)) return streams.shared_groups[key];
  const auto created =
      streams.owned.create(options.device, options.priority, options.in_order ? 1 : lanes_per_group_);
  const Location location = location_of(services_.world, options.device);
  const LaneGroupId group = dispatcher_.lock()->graph().lanes().add_group(options.device, location, created);
  if (!options.in_order) streams.shared_groups[key] = group;
  return group;
}

BufferId NativeScheduler::add_buffer(const BufferStorage& storage) {
  return dispatcher_.lock()->tracker().add_buffer(storage);
}

void NativeScheduler::remove_buffer(BufferId buffer) {
  const Recap recap(platform_);
  wait_for([&](Dispatcher& dispatcher) { return dispatcher.tracker().close(buffer); });
  dispatcher_.lock()->tracker().forget(buffer);
  recap.keep_only("removed a buffer");
}

Completion NativeScheduler::submit(Command& command) {
  const Recap recap(platform_);
  Duties duties;
  const Completion completion = dispatcher_.lock()->submit(command, duties);
  recap.keep_only("submitting", completion, duties);
  carry_out(duties);
  recap.keep_only("submitted", completion);
  return completion;
}

void NativeScheduler::await_access(Completion access) {
  const Recap recap(platform_);
  if (!dispatcher_.lock()->request(access)) {
    recap.keep_only("waiting for an access");
    dispatcher_.lock_when(progress_, [&](const Dispatcher& now) { return now.graph().is_granted(access); });
  }
  recap.keep_only("was granted an access");
}

void NativeScheduler::release(Completion access) {
  const Recap recap(platform_);
  Duties duties = dispatcher_.lock()->finish(access);
  recap.keep_only("releasing an access", duties);
  carry_out(duties);
}

void NativeScheduler::wait(QueueId queue) {
  wait_for([&](Dispatcher& dispatcher) { return dispatcher.tracker().outstanding(queue); });
}

void NativeScheduler::wait(Completion completion) {
  wait_for([&](const Dispatcher& dispatcher) {
    dispatcher.graph().validate(completion);
    Frontier frontier;
    frontier.add(completion);
    return frontier;
  });
}

bool NativeScheduler::is_complete(Completion completion) {
  const Recap recap(platform_);
  auto dispatcher = dispatcher_.lock();
  Progress progress = dispatcher->query(completion);
  std::optional<Duties> first_duties = dispatcher->expect(progress.left);
  if (first_duties) progress = dispatcher->query(completion);
  dispatcher.unlock();
  if (first_duties) hand_out(*first_duties);
  bool complete = progress.left.empty();
  if (const std::optional<Cover>& cover = progress.cover) {
    recap.keep_only("asking the device", cover);
    complete = cover->query(services_);
    Duties duties = complete ? dispatcher_.lock()->complete(cover->reaches) : Duties{};
    recap.keep_only("was answered", complete, duties);
    carry_out(duties);
  }
  recap.keep_only("asked", complete);
  return complete;
}

void NativeScheduler::publish_work() {
  const Recap recap(platform_);
  dispatcher_.lock()->meter().publish();
  recap.keep_only("published work");
}

void NativeScheduler::carry_out(Duties& duties) {
  const Recap recap(platform_);
  for (;;) {
    hand_out(duties);
    if (duties.turn) {
      recap.keep_only("taking a turn", duties.turn);
      duties = issue(*duties.turn);
    } else if (duties.await_turn) {
      recap.keep_only("waiting for a turn");
      duties = dispatcher_.lock_when(progress_, [](const Dispatcher& now) { return now.may_claim_turn(); })
                   ->claim_turn();
    } else {
      return;
    }
    recap.keep_only("carrying out", duties);
  }
}

void NativeScheduler::hand_out(Duties& duties) {
  Effects& effects = duties.effects;
  if (effects.wake_waiters) progress_.notify_all();
  for (std::size_t woken = 0; woken < duties.helpers_to_wake; ++woken) helper_wanted_.notify_one();
  if (effects.first_host_job) host_workers_.post(std::move(*effects.first_host_job));
  for (HostJob& job : effects.more_host_jobs) host_workers_.post(std::move(job));
}

Duties NativeScheduler::issue(Turn& turn) {
  const Recap recap(platform_);
  if (turn.timed) turn.began_ns = platform_.now();
  issuer_.lock_uncontended()->issue(turn.pile, turn.report);
  turn.pile.clear();
  if (turn.timed) turn.ended_ns = platform_.now();
  recap.keep_only("ending a turn", turn);
  return dispatcher_.lock()->end_turn(std::move(turn));
}

std::optional<HostJob> NativeScheduler::run(HostJob& job) {
  if (job.node.sequence == 0) {
    const Completion cut_off = run_convoy();
    return cut_off.sequence != 0 ? retire(cut_off) : std::nullopt;
  }
  run_and_drop(services_, job);
  return retire(job.node);
}

Completion NativeScheduler::run_convoy() {
  // After a short leg it stays away from the lock, or it would take it for every task. That delays the news
  // of their completion, so it grows only with the time that they took to submit.
  constexpr std::size_t long_leg = 1024;
  constexpr Nanoseconds linger_per_member_ns = 10;
  constexpr Nanoseconds longest_linger_ns = 40'000;
  Nanoseconds linger_ns = 3'000;
  const Arguments none;
  for (;;) {
    Completion cut_off;
    bool wake_waiters = false;
    std::span<const Arguments> arguments;
    const std::span<Convoy::Member> leg =
        dispatcher_.lock()->graph().convoy().next_leg(arguments, cut_off, wake_waiters);
    platform_.checkpoint("took a leg", leg, cut_off, wake_waiters);
    if (wake_waiters) progress_.notify_all();
    if (leg.empty()) return cut_off;
    bool goes_on = true;
    for (std::span<Convoy::Member> left = leg; goes_on && !left.empty(); left = left.subspan(1)) {
      platform_.checkpoint("running a member", left);
      Convoy::Member& member = left.front();
      run_and_drop(services_, member.command, member.queue, member.body,
                   member.arguments != Convoy::Member::no_arguments ? arguments[member.arguments] : none);
      platform_.checkpoint("ran a member", left);
      goes_on = cursor_.step();
    }
    platform_.checkpoint("ran a leg", goes_on);
    linger_ns = std::min(linger_ns + linger_per_member_ns * std::ssize(leg), longest_linger_ns);
    if (goes_on && leg.size() < long_leg) platform_.work(linger_ns);
  }
}

std::optional<HostJob> NativeScheduler::retire(Completion node) {
  platform_.checkpoint("retiring a host task", node);
  std::optional<Position> watched;
  // Kernels and host tasks that take turns then stay on one thread. A fixed pool has none to spare for that.
  Duties duties =
      has_elastic_pool_ ? dispatcher_.lock()->finish_job(node, watched) : dispatcher_.lock()->finish(node);
  if (watched) {
    platform_.checkpoint("about to watch", duties, watched);
    carry_out(duties);
    platform_.checkpoint("watching for a worker", watched);
    const Recap recap(platform_);
    Progress progress;
    progress.left.positions.add(*watched);
    dispatcher_.lock()->advance(progress);
    const std::optional<Position> reached = await_device(progress, recap);
    duties = dispatcher_.lock()->end_watch(*watched, reached);
  }
  std::optional<HostJob> next;
  // A job may stay with this thread only if the driver cannot hold it up first.
  if (!duties.turn && !duties.await_turn) next.swap(duties.effects.first_host_job);
  platform_.checkpoint("retired a host task", duties, next);
  carry_out(duties);
  return next;
}

void NativeScheduler::help() {
  for (;;) {
    platform_.checkpoint("waiting to help");
    auto dispatcher =
        dispatcher_.lock_when(helper_wanted_, [](const Dispatcher& now) { return now.has_helper_job(); });
    if (dispatcher->stopping()) return;
    HelperJob job = dispatcher->first_job();
    dispatcher.unlock();
    for (;;) {
      platform_.checkpoint("helping", job);
      carry_out(job.duties);
      if (job.is_last) break;
      if (job.escorts) {
        platform_.checkpoint("escorting");
        platform_.sleep(Convoy::between_looks_ns);
        job = dispatcher_.lock()->look_at_convoy();
        continue;
      }
      platform_.checkpoint("watching", job.watched);
      const std::optional<Position> reached = await_device(job.progress, Recap(platform_));
      job = dispatcher_.lock()->next_job(job.watched, reached);
    }
  }
}

}  // namespace dagwright::native
