#include "acpp_scheduler.hpp"

#include <utility>

namespace dagwright::acpp {
namespace {

bool has_work(const DagManager& manager) {
  return manager.next_batch() != nullptr || manager.executor.has_ready();
}

void complete(DagManager& manager, const Positions& reached) {
  for (const Position position : reached) manager.dag.nodes.complete(position);
}

}  // namespace

AcppScheduler::AcppScheduler(const Services& services, const Options& options)
    : services_(services),
      platform_(services.world.platform),
      options_(options),
      backend_(services, {.records_events = !options.coarse_events}),
      manager_(platform_, services.world, options_),
      progress_(platform_),
      work_given_(platform_),
      collection_wanted_(platform_),
      pool_(platform_, "host worker", options.common.host_pool(platform_), [this](HostJob& job) {
        const Positions reached = await(job.waits);
        run_and_drop(services_, job);
        platform_.checkpoint("finishing a job", job.node, reached);
        finish(job.node, reached);
        return std::nullopt;
      }) {
  start_thread(platform_, "dag worker", [this] { work(); }, threads_);
  if (options.event_queries == EventQueries::waiter)
    start_thread(platform_, "dag collector", [this] { collect(); }, threads_);
}

template <class Section>
auto AcppScheduler::with_manager(const Section& section) {
  return recapped(manager_, platform_, [&](DagManager& manager) {
    const bool had_work = has_work(manager);
    const bool was_collecting = manager.collection_requested();
    auto result = section(manager);
    if (!had_work && has_work(manager)) work_given_.notify_all();
    if (!was_collecting && manager.collection_requested()) collection_wanted_.notify_all();
    progress_.notify_all();
    return result;
  });
}

AcppScheduler::~AcppScheduler() {
  const std::size_t queues =
      with_manager([](const DagManager& manager) { return manager.dag.queues.size(); });
  for (std::size_t queue = 0; queue < queues; ++queue) wait(static_cast<QueueId>(queue));
  manager_.lock()->stopping = true;
  work_given_.notify_all();
  collection_wanted_.notify_all();
  platform_.checkpoint("stopping the worker");
  for (const ThreadId thread : threads_) platform_.join(thread);
  pool_.stop();
}

QueueId AcppScheduler::add_queue(const QueueOptions& options) {
  const auto manager = manager_.lock();
  QueueState queue{options.in_order, options.device, location_of(services_.world, options.device)};
  if (options.in_order) queue.own_lane = backend_.add_lanes(options.device, options.priority, 1);
  if (!manager->executor.has_device(options.device)) {
    const LaneRange copy_lanes = backend_.add_lanes(options.device, Priority::normal, options_.lanes);
    manager->executor.add_device(options.device, copy_lanes,
                                 backend_.add_lanes(options.device, Priority::normal, options_.lanes));
  }
  manager->dag.queues.push_back(queue);
  return static_cast<QueueId>(manager->dag.queues.size() - 1);
}

BufferId AcppScheduler::add_buffer(const BufferStorage& storage) {
  return with_manager([&](DagManager& manager) {
    const BufferId id{manager.dag.buffers_added++};
    manager.dag.buffers.emplace(id, BufferState{&storage, Residency(storage)});
    return id;
  });
}

void AcppScheduler::remove_buffer(BufferId buffer) {
  await(with_manager([&](DagManager& manager) {
    BufferState& state = manager.dag.buffers.at(buffer);
    state.closed = true;
    std::vector<NodeId> users;
    users.reserve(state.users.size());
    for (const BufferState::User& user : state.users) users.push_back(user.node);
    return users;
  }));
  with_manager([&](DagManager& manager) { return manager.dag.buffers.erase(buffer); });
}

Completion AcppScheduler::submit(Command& command) {
  const Recap recap(platform_);
  if (options_.event_queries == EventQueries::everywhere && !command.accesses.empty()) {
    ask(with_manager([&](const DagManager& manager) {
      manager.builder.validate(command);
      return manager.builder.conflicting_users(command);
    }));
  }
  bool must_flush = false;
  const Handover added = with_manager([&](DagManager& manager) {
    manager.builder.validate(command);
    if (manager.builder.can_be_instant(command)) {
      manager.dag.meter.charge(Work::bypass);
      return manager.executor.hand_over(manager.builder.add(command, true));
    }
    // Or later instant work could overtake it.
    must_flush = options_.instant && !std::holds_alternative<HostAccess>(command.operation) &&
                 manager.dag.queues[index_of(command.queue)].in_order;
    return Handover{manager.pile(command)};
  });
  recap.keep_only("submitting", added, must_flush);
  if (added.dispatch) {
    const Issued issued = backend_.issue(*added.dispatch);
    with_manager([&](DagManager& manager) {
      manager.executor.note_issued(added.node, issued);
      return true;
    });
  }
  if (must_flush) flush_and_await_worker();
  recap.keep_only("submitted", added.node);
  return {index_of(added.node)};
}

void AcppScheduler::await_access(Completion access) {
  const Recap recap(platform_);
  const NodeId id{access.sequence};
  flush_and_await_worker();
  Positions waits;
  {
    const auto manager = manager_.lock_when(
        progress_, [&](const DagManager& now) { return now.dag.nodes.find(id)->blockers == 0; });
    for (const Position position : manager->executor.positions_before(manager->dag.nodes.at(id)))
      waits.add(position);
  }
  recap.keep_only("awaiting an access", waits);
  if (const Positions reached = await(waits); !reached.empty()) complete(*manager_.lock(), reached);
  recap.keep_only("was granted an access");
}

void AcppScheduler::finish(NodeId node, const Positions& reached) {
  with_manager([&](DagManager& manager) {
    complete(manager, reached);
    manager.executor.finish(node);
    return true;
  });
}

void AcppScheduler::wait(Completion completion) {
  await(with_manager(
      [&](const DagManager& manager) { return std::vector{manager.dag.nodes.named_by(completion)}; }));
}

void AcppScheduler::wait(QueueId queue) {
  const auto [given, in_order] = with_manager([&](const DagManager& manager) {
    return std::pair(manager.builder.outstanding(queue), manager.dag.queues[index_of(queue)].in_order);
  });
  if (!in_order || !options_.instant) flush_and_await_worker();
  await(given);
}

bool AcppScheduler::is_complete(Completion completion) {
  const NodeId id{completion.sequence};
  ask(recapped(manager_, platform_, [&](const DagManager& manager) {
    Questions questions;
    add_question(manager.dag, manager.dag.nodes.named_by(completion), questions);
    return questions;
  }));
  return recapped(manager_, platform_,
                  [&](const DagManager& manager) { return manager.dag.nodes.find(id) == nullptr; });
}

void AcppScheduler::publish_work() {
  with_manager([](DagManager& manager) {
    manager.dag.meter.publish();
    return true;
  });
}

void AcppScheduler::flush_and_await_worker() {
  const Recap recap(platform_);
  const bool idle = with_manager([](DagManager& manager) {
    manager.flush();
    manager.request_collection();
    return manager.worker_is_idle();
  });
  if (!idle) manager_.lock_when(progress_, [](const DagManager& now) { return now.worker_is_idle(); });
  recap.keep_only("flushed");
}

void AcppScheduler::await(std::vector<NodeId> nodes) {
  const Recap recap(platform_);
  for (Position reached; !nodes.empty();) {
    recap.keep_only("waiting", nodes, reached);
    auto manager = manager_.lock_when(progress_, [&](const DagManager& now) {
      const Node* const node = now.dag.nodes.find(nodes.back());
      return node == nullptr || node->position || !(node->scheduled || node->instant);
    });
    if (reached.sequence != 0 && options_.event_queries == EventQueries::waiter)
      manager->executor.complete_with_ancestors(nodes.back());
    manager->dag.nodes.complete(reached);
    while (!nodes.empty() && manager->dag.nodes.find(nodes.back()) == nullptr) nodes.pop_back();
    if (nodes.empty()) break;
    const Node& node = manager->dag.nodes.at(nodes.back());
    const std::optional<Position> position = node.position;
    const bool piled = !node.scheduled && !node.instant;
    manager.unlock();
    recap.keep_only("waiting for a node", nodes, position, piled);
    reached = position ? backend_.wait(*position) : Position{};
    if (piled) flush_and_await_worker();
  }
  recap.keep_only("waited");
}

Positions AcppScheduler::await(const Positions& positions) {
  Positions reached;
  for (const Position position : positions) reached.add(backend_.wait(position));
  return reached;
}

void AcppScheduler::ask(const Questions& questions) {
  const Recap recap(platform_);
  Positions reached;
  for (const Position position : questions) {
    if (const Position known = backend_.query(position); known.sequence >= position.sequence)
      reached.add(known);
  }
  recap.keep_only("was answered", reached);
  if (!reached.empty()) complete(*manager_.lock(), reached);
  recap.keep_only("asked");
}

void AcppScheduler::work() {
  for (;;) {
    platform_.checkpoint("waiting for a batch");
    auto manager =
        manager_.lock_when(work_given_, [](const DagManager& now) { return now.stopping || has_work(now); });
    if (!has_work(*manager)) return;
    std::optional<Handover> released = manager->executor.take_ready();
    const DagManager::Batch batch = released ? DagManager::Batch{} : *manager->next_batch();
    manager.unlock();
    platform_.checkpoint("working", released, batch);
    released ? hand_on(std::move(released)) : schedule(batch);
  }
}

void AcppScheduler::schedule(const DagManager::Batch& batch) {
  const EventQueries queries = options_.event_queries;
  const auto ask_of_all_in_flight = [&] {
    ask(with_manager([](const DagManager& manager) { return manager.in_flight(); }));
  };
  if (queries == EventQueries::once) ask_of_all_in_flight();
  if (queries == EventQueries::everywhere)
    ask(with_manager([&](const DagManager& manager) { return manager.users_of_buffers(batch); }));
  const std::vector<NodeId> joining = with_manager([&](DagManager& manager) {
    if (queries == EventQueries::once) manager.purge();
    manager.drop_complete_users(batch);
    return manager.with_requirements(batch);
  });

  const Recap recap(platform_);
  for (const NodeId node : batch) {
    recap.keep_only("scheduling", node);
    if (queries != EventQueries::waiter)
      ask(with_manager([&](const DagManager& manager) { return manager.executor.questions_for(node); }));
    hand_on(with_manager([&](DagManager& manager) {
      manager.executor.schedule(node);
      return manager.executor.take_ready();
    }));
  }

  for (std::size_t joined = 0; queries == EventQueries::everywhere && joined < joining.size(); ++joined) {
    recap.keep_only("listing a node in flight", joined);
    ask_of_all_in_flight();
    const auto manager = manager_.lock();
    manager->purge();
    manager->add_in_flight(joining[joined]);
  }
  recap.keep_only("ending a batch");
  with_manager([&](DagManager& manager) {
    if (queries != EventQueries::everywhere) {
      for (const NodeId node : joining) manager.add_in_flight(node);
    }
    manager.end_batch();
    return true;
  });
}

void AcppScheduler::hand_on(std::optional<Handover> handover) {
  const Recap recap(platform_);
  while (handover) {
    const NodeId node = handover->node;
    const std::optional<Issued> issued =
        handover->dispatch ? std::optional(backend_.issue(*handover->dispatch)) : std::nullopt;
    if (handover->job) pool_.post(std::move(*handover->job));
    handover = with_manager([&](DagManager& manager) {
      if (issued) manager.executor.note_issued(node, *issued);
      return manager.executor.take_ready();
    });
    recap.keep_only("handing on", handover);
  }
}

void AcppScheduler::collect() {
  for (;;) {
    platform_.checkpoint("waiting to collect");
    auto manager = manager_.lock_when(
        collection_wanted_, [](const DagManager& now) { return now.stopping || now.collection_requested(); });
    if (manager->stopping) return;
    // Upstream waits for the newest first, which leaves nothing to ask about the rest of its lane.
    Positions newest;
    for (const Position position : manager->in_flight()) newest.add(position);
    manager.unlock();
    platform_.checkpoint("collecting", newest);
    const Positions reached = await(newest);
    const auto collected = manager_.lock();
    complete(*collected, reached);
    collected->purge();
    collected->end_collection();
  }
}

}  // namespace dagwright::acpp
