#include "step_cache.hpp"

#include <algorithm>
#include <utility>

#include "dagwright/error.hpp"

namespace dagwright::check {
namespace {

std::uint32_t value_in(const State& state, std::uint32_t cell) {
  return cell < state.size() ? state[cell] : 0;
}

void trim(State& state) {
  while (!state.empty() && state.back() == 0) state.pop_back();
}

}  // namespace

std::optional<std::uint32_t> StepCache::branch_of(Action action) const {
  if (action.kind != Action::Kind::thread_step && action.kind != Action::Kind::thread_status)
    return static_cast<std::uint32_t>(action.subject);
  const auto cell = cells_.find(key_of({CellName::Kind::thread, action.subject}));
  return cell == cells_.end() ? std::nullopt : std::optional(cell->second);
}

std::optional<StepCache::Node> StepCache::follow(Action action, const State& state) const {
  const std::optional<std::uint32_t> branch = branch_of(action);
  return branch ? descend(static_cast<std::uint32_t>(action.kind), *branch, state) : std::nullopt;
}

std::optional<StepCache::Node> StepCache::descend(std::uint32_t parent, std::uint32_t branch,
                                                  const State& state) const {
  for (;;) {
    const auto child = children_.find(key_of(parent, branch));
    if (child == children_.end()) return std::nullopt;
    const Node node = child->second;
    if (node.kind != Node::Kind::read) return node;
    parent = node.index;
    branch = value_in(state, node.operand);
  }
}

bool StepCache::apply(Node leaf, State& state) const {
  for (const Write write : std::span(writes_).subspan(leaf.index, leaf.writes)) {
    if (write.cell >= state.size()) state.resize(write.cell + 1);
    state[write.cell] = write.value;
  }
  trim(state);
  return leaf.writes != 0;
}

bool StepCache::learn(Action action, const Footprint& footprint, Facts facts, State& state) {
  std::uint64_t key = key_of(static_cast<std::uint32_t>(action.kind), branch_of(action).value());
  for (const Footprint::Input& input : footprint.inputs) {
    const Node seen = input.options != 0 ? Node{Node::Kind::choice, 0, input.options, inner_nodes_}
                                         : Node{Node::Kind::read, 0, cell_of(input.cell), inner_nodes_};
    const auto [child, is_new] = children_.try_emplace(key, seen);
    if (is_new) ++inner_nodes_;
    if (child->second.kind != seen.kind || child->second.operand != seen.operand) refuse_unrepeatable();
    key = key_of(child->second.index, input.options != 0 ? input.taken : value_in(state, seen.operand));
  }
  const Node seen{Node::Kind::leaf, static_cast<std::uint16_t>(footprint.writes.size()), facts,
                  static_cast<std::uint32_t>(writes_.size())};
  if (footprint.writes.size() > UINT16_MAX)
    throw InputError("one step changes more than the limit of 65,535 shared objects");
  for (const CellValue& write : footprint.writes)
    writes_.push_back({cell_of(write.name), value_of(write.digest)});
  const auto [child, is_new] = children_.try_emplace(key, seen);
  const Node leaf = child->second;
  if (!is_new) {
    const auto earlier = writes_.begin() + leaf.index;
    if (leaf.kind != seen.kind || leaf.operand != facts ||
        !std::is_permutation(earlier, earlier + leaf.writes, writes_.begin() + seen.index, writes_.end())) {
      refuse_unrepeatable();
    }
    writes_.resize(seen.index);
  }
  apply(leaf, state);
  return is_new;
}

bool StepCache::matches(const State& state, const std::vector<CellValue>& values) const {
  return std::ranges::all_of(values, [&](const CellValue& real) {
    const auto cell = cells_.find(key_of(real.name));
    const std::uint32_t predicted = cell == cells_.end() ? 0 : value_in(state, cell->second);
    const auto value = values_.find(real.digest);
    return predicted == 0 || (value != values_.end() && value->second == predicted);
  });
}

Digest StepCache::digest_of(const State& state) {
  canonical_ = state;
  const auto take = [&](std::uint32_t cell) {
    return cell < canonical_.size() ? std::exchange(canonical_[cell], 0) : 0;
  };
  for (const std::uint32_t roll : rolls_) take(roll);
  SmallVector<std::uint64_t, 16> pooled;
  for (const Thread& thread : threads_) {
    if (thread.pooled && value_in(state, thread.cell) != 0)
      pooled.push_back(key_of(take(thread.cell), take(thread.asleep_cell)));
  }
  std::ranges::sort(pooled);
  trim(canonical_);
  return Digest::of_bytes(std::as_bytes(std::span(canonical_)))
      .then(Digest::of({pooled.data(), pooled.size()}));
}

std::uint32_t StepCache::cell_of(CellName name) {
  const auto [entry, is_new] = cells_.try_emplace(key_of(name), static_cast<std::uint32_t>(cells_.size()));
  const std::uint32_t cell = entry->second;
  if (is_new && name.kind == CellName::Kind::roll) rolls_.push_back(cell);
  if (is_new && name.kind <= CellName::Kind::pooled_thread) {
    const auto later =
        std::ranges::partition_point(threads_, [&](const Thread& thread) { return thread.id < name.id; });
    threads_.insert(later, {name.id, cell, name.kind == CellName::Kind::pooled_thread,
                            cell_of({CellName::Kind::asleep, name.id})});
  }
  return cell;
}

std::uint32_t StepCache::value_of(const Digest& digest) {
  return values_.try_emplace(digest, static_cast<std::uint32_t>(values_.size())).first->second;
}

}  // namespace dagwright::check
