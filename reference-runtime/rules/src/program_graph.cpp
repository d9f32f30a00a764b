#include "program_graph.hpp"

#include <algorithm>
#include <boost/range/iterator_range.hpp>
#include <map>
#include <utility>

#include "dagwright/scheduling/range_map.hpp"

namespace dagwright::rules {
namespace {

using Kind = Program::Kind;
using OpIndex = Program::OpIndex;
using G = ProgramGraph;
using EdgeList = std::vector<std::pair<G::Moment, G::Moment>>;

/// Notes which threads use something, and whether any of them does so in a way that gives order a meaning.
class Sharing {
 public:
  void note(std::size_t thread, bool orders) {
    shared_ |= user_.value_or(thread) != thread;
    user_ = thread;
    ordered_ |= orders;
  }
  bool order_matters() const { return shared_ && ordered_; }

 private:
  std::optional<std::size_t> user_;
  bool shared_ = false;
  bool ordered_ = false;
};

bool order_of_threads_matters(const Program& program) {
  if (std::ranges::any_of(program.ops, [](const Program::Op& op) { return op.kind == Kind::lock; }))
    return true;
  std::vector<Sharing> queues(program.queues.size());
  std::vector<Sharing> buffers(program.storage.size());
  std::vector<Sharing> channel_ends(2 * program.shared_names.size());
  for (std::size_t thread = 0; thread < program.threads.size(); ++thread) {
    const Program::Slice ops = program.threads[thread].ops;
    for (const Program::Op& op : std::span(program.ops).subspan(ops.first, ops.count)) {
      if (op.is_command() || op.kind == Kind::wait_queue) {
        queues[op.object].note(thread, program.queues[op.object].in_order || op.kind == Kind::barrier ||
                                           op.kind == Kind::wait_queue);
      }
      if (op.kind == Kind::send || op.kind == Kind::receive)
        channel_ends[2 * op.object + (op.kind == Kind::send ? 1 : 0)].note(thread, true);
      for (const Program::Use& use : program.uses_of(op))
        buffers[use.storage].note(thread, program.is_tracked(use) && writes(use.mode));
    }
  }
  const auto any_matters = [](const std::vector<Sharing>& all) {
    return std::ranges::any_of(all, [](const Sharing& one) { return one.order_matters(); });
  };
  return any_matters(queues) || any_matters(buffers) || any_matters(channel_ends);
}

/// The ordering rules, stated as edges.
class EdgeBuilder {
 public:
  explicit EdgeBuilder(const Program& program)
      : program_(program), queues_(program.queues.size()), signals_(program.shared_names.size()) {
    for (const Program::Storage& storage : program.storage) buffers_.emplace_back(storage.size, Users{});
    edges.reserve(4 * program.ops.size() + 2 * program.uses.size());
    for (const Program::Thread& thread : program.threads) note_signals(thread.ops);
    for (const Program::Thread& thread : program.threads) add_sequence(thread.ops, std::nullopt);
  }

  EdgeList edges;
  /// By flag: the moments that set it and, if there are several, the awaits that any one of them releases.
  std::map<std::uint32_t, std::pair<std::vector<G::Moment>, std::vector<G::Moment>>> choices;

 private:
  struct Users {
    OpIndex writer = Program::no_event;
    std::vector<OpIndex> readers;
  };

  struct QueueState {
    OpIndex gate = Program::no_event;
    std::vector<OpIndex> since_barrier;
    std::vector<OpIndex> since_wait;
  };

  struct Signals {
    std::vector<OpIndex> sets;
    std::vector<OpIndex> sends;
    std::size_t receives = 0;
  };

  /// Only the first `set` of a flag in a thread or host task can matter.
  void note_signals(Program::Slice ops) {
    std::vector<std::uint32_t> bodies;
    for (OpIndex index = ops.first; index < ops.end(); ++index) {
      const Program::Op& op = program_.ops[index];
      if (op.body.count != 0) bodies.push_back(index);
      if (op.kind == Kind::send) signals_[op.object].sends.push_back(index);
      if (op.kind == Kind::receive) nth_receive_[index] = signals_[op.object].receives++;
      if (op.kind != Kind::set) continue;
      std::vector<OpIndex>& sets = signals_[op.object].sets;
      if (sets.empty() || sets.back() < ops.first || sets.back() >= ops.end()) sets.push_back(index);
    }
    for (const OpIndex task : bodies) note_signals(program_.ops[task].body);
  }

  OpIndex sender_of(OpIndex receive) const {
    const std::vector<OpIndex>& sends = signals_[program_.ops[receive].object].sends;
    return nth_receive_.at(receive) < sends.size() ? sends[nth_receive_.at(receive)] : Program::no_event;
  }

  /// A received event stands for whatever was sent. A ring of receives hangs anyway, so it may stand for
  /// nothing.
  OpIndex command_behind(OpIndex event) {
    std::vector<OpIndex> relays;
    while (event != Program::no_event && program_.ops[event].kind == Kind::receive) {
      const auto [known, is_new] = received_.try_emplace(event, Program::no_event);
      const OpIndex send = sender_of(event);
      if (is_new) relays.push_back(event);
      event = is_new && send != Program::no_event ? program_.events_of(program_.ops[send]).front()
                                                  : known->second;
    }
    for (const OpIndex relay : relays) received_[relay] = event;
    return event;
  }

  void follow(OpIndex op, OpIndex earlier) {
    if (earlier != Program::no_event) edges.emplace_back(G::start(op), G::finish(earlier));
  }
  void follow_all(OpIndex op, std::vector<OpIndex>& earlier) {
    for (const OpIndex one : earlier) follow(op, one);
    earlier.clear();
  }

  /// Returns the last moment.
  std::optional<G::Moment> add_sequence(Program::Slice ops, std::optional<G::Moment> previous) {
    for (OpIndex index = ops.first; index < ops.end(); previous = G::passed(index++)) {
      const Program::Op& op = program_.ops[index];
      if (previous) edges.emplace_back(op.is_command() ? G::passed(index) : G::start(index), *previous);
      if (op.is_command()) {
        edges.emplace_back(G::start(index), G::passed(index));
        order_on_queue(index, op);
      } else {
        edges.emplace_back(G::passed(index), op.kind == Kind::acquire ? G::start(index) : G::finish(index));
      }
      edges.emplace_back(G::finish(index), *add_sequence(op.body, G::start(index)));
      order_on_buffers(index, op);
      if (op.kind != Kind::send) {
        for (const OpIndex event : program_.events_of(op)) follow(index, command_behind(event));
      }
      order_on_host(index, op);
    }
    return previous;
  }

  void order_on_queue(OpIndex index, const Program::Op& op) {
    QueueState& queue = queues_[op.object];
    const bool in_order = program_.queues[op.object].in_order;
    follow(index, queue.gate);
    if (op.kind == Kind::barrier && op.events.count == 0) follow_all(index, queue.since_barrier);
    if (op.kind == Kind::barrier || in_order) queue.gate = index;
    if (in_order) return;
    queue.since_barrier.push_back(index);
    queue.since_wait.push_back(index);
  }

  void order_on_buffers(OpIndex index, const Program::Op& op) {
    for (const Program::Use& use : program_.uses_of(op)) {
      if (!program_.is_tracked(use)) continue;
      for (auto& [range, users] : buffers_[use.storage].cut(use.range)) {
        if (users.writer != index) follow(index, users.writer);
        if (writes(use.mode)) {
          std::erase(users.readers, index);
          follow_all(index, users.readers);
          users.writer = index;
        } else {
          users.readers.push_back(index);
        }
      }
    }
  }

  void order_on_host(OpIndex index, const Program::Op& op) {
    const auto needs = [&](OpIndex signal) {
      // With nothing to wait for but itself, it waits for ever.
      edges.emplace_back(G::start(index), signal != Program::no_event ? G::start(signal) : G::start(index));
    };
    if (op.kind == Kind::release) edges.emplace_back(G::finish(op.object), G::start(index));
    if (op.kind == Kind::receive) needs(sender_of(index));
    if (op.kind == Kind::wait_queue) {
      follow(index, queues_[op.object].gate);
      follow_all(index, queues_[op.object].since_wait);
    }
    if (op.kind != Kind::await) return;
    const std::vector<OpIndex>& sets = signals_[op.object].sets;
    if (sets.size() <= 1) return needs(sets.empty() ? Program::no_event : sets.front());
    auto& [setters, awaits] = choices[op.object];
    if (setters.empty()) std::ranges::transform(sets, std::back_inserter(setters), G::start);
    awaits.push_back(G::start(index));
  }

  const Program& program_;
  std::vector<QueueState> queues_;
  std::vector<RangeMap<Users>> buffers_;
  std::vector<Signals> signals_;
  std::map<OpIndex, std::size_t> nth_receive_;
  std::map<OpIndex, OpIndex> received_;
};

/// Kahn's algorithm, in which an await with several setters needs any one of them.
std::vector<G::Moment> possible_order(const G::Edges& waits_for, EdgeBuilder& builder) {
  const G::Moment count = num_vertices(waits_for);
  for (auto& [waiter, awaited] : builder.edges) std::swap(waiter, awaited);
  const G::Edges releases(boost::edges_are_unsorted_multi_pass, builder.edges.begin(), builder.edges.end(),
                          count);
  std::vector<std::uint32_t> blockers(count);
  for (G::Moment moment = 0; moment < count; ++moment) blockers[moment] = out_degree(moment, waits_for);
  std::map<G::Moment, std::vector<G::Moment>*> released_by_set;
  for (auto& [flag, choice] : builder.choices) {
    for (const G::Moment setter : choice.first) released_by_set[setter] = &choice.second;
    for (const G::Moment await : choice.second) ++blockers[await];
  }

  std::vector<G::Moment> order;
  // Taking the newest first lets commands run before their thread goes on, which keeps neighbours close.
  std::vector<G::Moment> ready;
  const auto unblock = [&](G::Moment moment) {
    if (--blockers[moment] == 0) ready.push_back(moment);
  };
  for (G::Moment moment = 0; moment < count; ++moment) {
    if (blockers[moment] == 0) ready.push_back(moment);
  }
  while (!ready.empty()) {
    const G::Moment moment = order.emplace_back(ready.back());
    ready.pop_back();
    const auto newly_ready = std::ssize(ready);
    for (const G::Moment next : boost::make_iterator_range(adjacent_vertices(moment, releases)))
      unblock(next);
    if (const auto set = released_by_set.find(moment); set != released_by_set.end()) {
      for (const G::Moment await : std::exchange(*set->second, {})) unblock(await);
    }
    std::sort(ready.begin() + newly_ready, ready.end(), std::greater<>());
  }
  return order;
}

}  // namespace

std::optional<ProgramGraph> ProgramGraph::of(const Program& program) {
  if (order_of_threads_matters(program)) return std::nullopt;
  EdgeBuilder builder(program);
  ProgramGraph graph{{boost::edges_are_unsorted_multi_pass, builder.edges.begin(), builder.edges.end(),
                      start(static_cast<OpIndex>(program.ops.size()))},
                     {},
                     !builder.choices.empty()};
  graph.order = possible_order(graph.waits_for, builder);
  return graph;
}

}  // namespace dagwright::rules
