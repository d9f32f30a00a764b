#include "dpcpp_scheduler.hpp"

#include <mutex>
#include <shared_mutex>
#include <utility>

#include "dagwright/seams/observer.hpp"
#include "sketch.hpp"

namespace dagwright::dpcpp {
namespace {

/// Upstream leaves this to its adapters.
constexpr std::size_t streams_of_an_out_of_order_queue = 8;

}  // namespace

DpcppScheduler::DpcppScheduler(const Services& services, const Options& options)
    : services_(services),
      platform_(services.world.platform),
      options_(options),
      backend_(services, {.flushes = false}),
      graph_(platform_, platform_, options_),
      changed_(platform_),
      graph_lock_(platform_, options.lock_preference),
      pool_(platform_, "host worker", options.common.host_pool(platform_), [this](HostJob& job) {
        run(job);
        return std::nullopt;
      }) {
  if (Observer* const observer = services.world.observer)
    observer->sketch_with([this] { return sketch(graph_.while_all_stand_still(), graph_lock_); });
}

template <class Section>
auto DpcppScheduler::with_graph(const Section& section) {
  return recapped(graph_, platform_, section);
}

DpcppScheduler::~DpcppScheduler() {
  const std::size_t queues = with_graph([](const Graph& graph) { return graph.queues.size(); });
  for (std::size_t queue = 0; queue < queues; ++queue) wait(static_cast<QueueId>(queue));
  pool_.stop();
  if (Observer* const observer = services_.world.observer) observer->sketch_with({});
}

QueueId DpcppScheduler::add_queue(const QueueOptions& options) {
  const LaneRange lanes = backend_.add_lanes(options.device, options.priority,
                                             options.in_order ? 1 : streams_of_an_out_of_order_queue);
  return with_graph([&](Graph& graph) {
    graph.queues.push_back({options.in_order, location_of(services_.world, options.device), lanes});
    return static_cast<QueueId>(graph.queues.size() - 1);
  });
}

BufferId DpcppScheduler::add_buffer(const BufferStorage& storage) {
  return with_graph([&](Graph& graph) {
    const BufferId id{graph.buffers_added++};
    Record& record = graph.records[id];
    record.storage = &storage;
    if (storage.has_host_data()) record.current = Location::host;
    return id;
  });
}

void DpcppScheduler::remove_buffer(BufferId buffer) {
  const Recap recap(platform_);
  const std::vector<NodeId> leaves = with_graph([&](Graph& graph) {
    graph.records.at(buffer).closed = true;
    return graph.records.at(buffer).leaves();
  });
  for (const NodeId leaf : leaves) pull_and_await(leaf);
  recap.keep_only("removing a buffer");
  const std::scoped_lock exclusive(graph_lock_);
  with_graph([&](Graph& graph) { return graph.records.erase(buffer); });
}

Completion DpcppScheduler::submit(Command& command) {
  if (std::holds_alternative<HostAccess>(command.operation)) return add_to_graph(command);
  const Recap recap(platform_);
  const QueueId queue = command.queue;
  auto graph =
      graph_.lock_when(changed_, [&](const Graph& now) { return !now.queues[index_of(queue)].locked; });
  const std::optional<Added> bypassed = GraphBuilder(services_.world, *graph, command).try_bypass();
  const bool in_order = graph->queues[index_of(queue)].locked = graph->queues[index_of(queue)].in_order;
  graph.unlock();
  recap.keep_only("submitting", bypassed, in_order);

  Completion completion;
  try {
    if (bypassed) bypass(*bypassed);
    completion = bypassed ? bypassed->completion : add_to_graph(command);
  } catch (const InputError&) {
    unlock_queue(queue);
    throw;
  }
  recap.keep_only("unlocking a queue", completion, in_order);
  if (in_order) unlock_queue(queue);
  recap.keep_only("submitted", completion);
  return completion;
}

void DpcppScheduler::unlock_queue(QueueId queue) {
  graph_.lock()->queues[index_of(queue)].locked = false;
  changed_.notify_all();
}

void DpcppScheduler::bypass(const Added& added) {
  for (const NodeId event : added.earlier) pull_and_await(event);
  const Issued issued =
      backend_.issue(with_graph([&](Graph& graph) { return graph.dispatch(added.node()); }));
  graph_.lock()->note_issued(added.node(), issued);
  changed_.notify_all();
}

Completion DpcppScheduler::add_to_graph(Command& command) {
  const Recap recap(platform_);
  const bool is_accessor = std::holds_alternative<HostAccess>(command.operation);
  std::unique_lock exclusive(graph_lock_);
  const Added added =
      with_graph([&](Graph& graph) { return GraphBuilder(services_.world, graph, command).add(); });
  exclusive.unlock();
  recap.keep_only("added a command", added);
  // An accessor is enqueued by the wait that follows at once.
  if (is_accessor && added.earlier.empty()) return added.completion;
  const std::shared_lock shared(graph_lock_);
  for (const NodeId helper : added.earlier) walk(helper, false);
  if (!is_accessor) walk(added.node(), false);
  return added.completion;
}

void DpcppScheduler::await_access(Completion access) { pull_and_await(NodeId{access.sequence - 1}); }

void DpcppScheduler::release(Completion access) { finish(NodeId{access.sequence}); }

void DpcppScheduler::wait(Completion completion) {
  pull_and_await(with_graph([&](const Graph& graph) { return graph.nodes.named_by(completion); }));
}

void DpcppScheduler::wait(QueueId queue) {
  const Recap recap(platform_);
  std::vector<NodeId> left = with_graph([&](const Graph& graph) { return graph.outstanding(queue); });
  for (; !left.empty(); left.pop_back()) {
    recap.keep_only("waiting for a queue", left);
    pull_and_await(left.back());
  }
  recap.keep_only("waited for a queue");
}

bool DpcppScheduler::is_complete(Completion completion) {
  const auto [complete, position] = with_graph([&](const Graph& graph) {
    const Node* const node = graph.nodes.find(graph.nodes.named_by(completion));
    return std::pair(node == nullptr, node != nullptr ? node->position : std::nullopt);
  });
  if (!position) return complete;
  const Position reached = backend_.query(*position);
  if (reached.sequence < position->sequence) return false;
  graph_.lock()->nodes.complete(reached);
  return true;
}

void DpcppScheduler::flush(QueueId queue) {
  const auto [held, lanes] = with_graph([&](const Graph& graph) {
    return std::pair(graph.queues[index_of(queue)].without_native_event, graph.queues[index_of(queue)].lanes);
  });
  for (const NodeId node : held) {
    const std::shared_lock shared(graph_lock_);
    walk(node, false);
  }
  backend_.flush(lanes);
}

void DpcppScheduler::publish_work() {
  with_graph([](Graph& graph) {
    graph.meter.publish();
    return true;
  });
}

void DpcppScheduler::walk(NodeId root, bool blocking) {
  const Recap recap(platform_);
  Walker walker(root, blocking);
  for (Errand errand = walker.advance(*graph_.lock());;) {
    changed_.notify_all();
    if (walker.is_over()) return recap.keep_only("walked");
    recap.keep_only("walking", walker, errand);
    const bool has_errand = errand.awaited || errand.dispatch || errand.job;
    const std::optional<Issued> issued =
        errand.dispatch ? std::optional(backend_.issue(*errand.dispatch)) : std::nullopt;
    if (errand.awaited) await(*errand.awaited);
    if (errand.job) pool_.post(std::move(*errand.job));
    const auto graph =
        graph_.lock_when(changed_, [&](const Graph& now) { return has_errand || walker.can_go_on(now); });
    if (issued) walker.issued(*graph, *issued);
    if (errand.job) walker.posted(*graph);
    errand = walker.advance(*graph);
  }
}

void DpcppScheduler::pull_and_await(NodeId node) {
  const Recap recap(platform_);
  if (!with_graph([&](const Graph& graph) { return graph.has_native_event_or_is_complete(node); })) {
    const std::shared_lock shared(graph_lock_);
    walk(node, true);
  }
  recap.keep_only("pulled a command");
  await(node);
}

void DpcppScheduler::await(NodeId node) {
  const Recap recap(platform_);
  auto graph =
      graph_.lock_when(changed_, [&](const Graph& now) { return now.has_native_event_or_is_complete(node); });
  const Node* const pending = graph->nodes.find(node);
  const std::optional<Position> position = pending != nullptr ? pending->position : std::nullopt;
  graph.unlock();
  recap.keep_only("awaiting an event", position);
  if (position) {
    const Position reached = backend_.wait(*position);
    graph_.lock()->nodes.complete(reached);
  }
  recap.keep_only("awaited an event");
}

void DpcppScheduler::run(HostJob& job) {
  for (const NodeId event : job.events) await(event);
  run_and_drop(services_, job);
  platform_.checkpoint("finishing a host task", job.node);
  finish(job.node);
}

void DpcppScheduler::finish(NodeId id) {
  const std::shared_lock shared(graph_lock_);
  const std::vector<NodeId> roots = with_graph([&](Graph& graph) {
    Node& node = graph.nodes.at(id);
    std::vector<NodeId> found = std::move(node.blocked_users);
    for (const BufferId buffer : node.buffers) {
      const std::vector<NodeId> leaves = graph.records.at(buffer).leaves();
      found.insert(found.end(), leaves.begin(), leaves.end());
    }
    if (Node* const empty = node.runs_in_pool() ? graph.nodes.find(node.empty) : &node)
      empty->state = Node::State::ready;
    if (node.runs_in_pool()) graph.complete_on_host(id);
    return found;
  });
  changed_.notify_all();
  for (const NodeId root : roots) walk(root, false);
}

}  // namespace dagwright::dpcpp
