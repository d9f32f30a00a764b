// Goes through the accesses to untracked memory in one possible order, and asks the graph whether each has to
// follow the earlier ones that it conflicts with. If all do, no two can overlap in any order.

#include <algorithm>
#include <boost/range/iterator_range.hpp>
#include <queue>
#include <unordered_set>

#include "dagwright/scheduling/range_map.hpp"
#include "program_graph.hpp"
#include "wording.hpp"

namespace dagwright::rules {
namespace {

using OpIndex = Program::OpIndex;
using G = ProgramGraph;

constexpr std::uint32_t never = UINT32_MAX;

/// Answers by walking back from the later moment, never past the earlier one's place in the order.
class Reachability {
 public:
  explicit Reachability(const ProgramGraph& graph)
      : graph_(graph),
        rank_(num_vertices(graph.waits_for), never),
        visited_in_(rank_.size()),
        came_from_(rank_.size()) {
    for (std::uint32_t rank = 0; rank < graph.order.size(); ++rank) rank_[graph.order[rank]] = rank;
  }

  /// What it learns on the way makes the next question about `earlier` short.
  bool waits_for(G::Moment later, G::Moment earlier) {
    const auto key = [&](G::Moment moment) { return std::uint64_t{earlier} << 32 | moment; };
    const std::optional<G::Moment> met = walk(later, rank_[earlier], [&](G::Moment moment) {
      return moment == earlier || known_.contains(key(moment));
    });
    if (!met) return false;
    if (steps_ > steps_worth_remembering) {
      if (known_.size() > most_remembered) known_.clear();
      for (G::Moment moment = *met; moment != later;) known_.insert(key(moment = came_from_[moment]));
    }
    return true;
  }

  /// One walk serves them all. Returns one that `later` need not wait for.
  std::optional<G::Moment> first_not_awaited(G::Moment later, std::span<const G::Moment> earlier) {
    std::uint32_t lowest = never;
    for (const G::Moment moment : earlier) lowest = std::min(lowest, rank_[moment]);
    walk(later, lowest, [](G::Moment /*moment*/) { return false; });
    const auto missed =
        std::ranges::find_if(earlier, [&](G::Moment moment) { return visited_in_[moment] != walks_; });
    return missed == earlier.end() ? std::nullopt : std::optional(*missed);
  }

 private:
  static constexpr std::size_t steps_worth_remembering = 32;
  static constexpr std::size_t most_remembered = 2'000'000;

  /// Earliest first, which heads straight for a distant moment.
  template <class Goal>
  std::optional<G::Moment> walk(G::Moment from, std::uint32_t lowest_rank, const Goal& is_goal) {
    ++walks_;
    std::priority_queue<std::uint32_t, std::vector<std::uint32_t>, std::greater<>> ranks;
    ranks.push(rank_[from]);
    for (steps_ = 0; !ranks.empty(); ++steps_) {
      const G::Moment moment = graph_.order[ranks.top()];
      ranks.pop();
      for (const G::Moment awaited :
           boost::make_iterator_range(adjacent_vertices(moment, graph_.waits_for))) {
        if (rank_[awaited] < lowest_rank || std::exchange(visited_in_[awaited], walks_) == walks_) continue;
        came_from_[awaited] = moment;
        if (is_goal(awaited)) return awaited;
        ranks.push(rank_[awaited]);
      }
    }
    return std::nullopt;
  }

  const ProgramGraph& graph_;
  std::vector<std::uint32_t> rank_;
  std::vector<std::uint32_t> visited_in_;
  std::vector<G::Moment> came_from_;
  std::unordered_set<std::uint64_t> known_;  ///< Pairs of a moment and one that waits for it.
  std::uint32_t walks_ = 0;
  std::size_t steps_ = 0;
};

class RaceFinder {
 public:
  RaceFinder(const Program& program, const ProgramGraph& graph)
      : program_(program), reachability_(graph), freed_by_(program.storage.size(), never) {
    for (const Program::Storage& storage : program.storage) memory_.emplace_back(storage.size, Users{});
    for (OpIndex index = 0; index < program.ops.size(); ++index) owners_.push_back(index);
    for (OpIndex index = 0; index < program.ops.size(); ++index)
      std::fill_n(owners_.begin() + program.ops[index].body.first, program.ops[index].body.count, index);
  }

  /// Returns an earlier op that races with this access.
  std::optional<OpIndex> access(OpIndex op, const Program::Use& use) {
    if (freed_by_[use.storage] != never) return freed_by_[use.storage];
    if (program_.ops[op].kind == Program::Kind::free) freed_by_[use.storage] = op;
    // A host task's own steps lie within it, and do not race with it.
    const auto is_foreign = [&](OpIndex user) { return owners_[user] != owners_[op]; };
    for (auto& [range, users] : memory_[use.storage].cut(use.range)) {
      for (const OpIndex writer : users.writers) {
        if (is_foreign(writer) && !reachability_.waits_for(G::start(op), G::finish(writer))) return writer;
      }
      if (!writes(use.mode)) {
        users.readers.push_back(op);
        continue;
      }
      std::vector<G::Moment> finishes;
      for (const OpIndex reader : users.readers) {
        if (is_foreign(reader)) finishes.push_back(G::finish(reader));
      }
      if (const auto missed = reachability_.first_not_awaited(G::start(op), finishes))
        return G::op_of(*missed);
      std::erase_if(users.readers, is_foreign);
      std::erase_if(users.writers, is_foreign);
      users.writers.push_back(op);
    }
    return std::nullopt;
  }

 private:
  struct Users {
    std::vector<OpIndex> writers;
    std::vector<OpIndex> readers;
  };

  const Program& program_;
  Reachability reachability_;
  std::vector<RangeMap<Users>> memory_;
  std::vector<OpIndex> owners_;
  std::vector<OpIndex> freed_by_;
};

}  // namespace

RaceSearch find_race(const Program& program, const ProgramGraph& graph, const Limits& limits) {
  const auto is_tracked = [&](const Program::Use& use) { return program.is_tracked(use); };
  if (std::ranges::all_of(program.uses, is_tracked)) return {};
  RaceFinder finder(program, graph);
  for (const G::Moment moment : graph.order) {
    const OpIndex op = G::op_of(moment);
    if (moment != G::start(op)) continue;
    for (const Program::Use& use : program.uses_of(program.ops[op])) {
      if (is_tracked(use)) continue;
      if (limits.expired()) return {false, std::nullopt};
      if (const std::optional<OpIndex> other = finder.access(op, use))
        return {true, describe_race(program, *other, op, use.storage)};
    }
  }
  return {};
}

}  // namespace dagwright::rules
