#include "exploration.hpp"

#include <algorithm>
#include <utility>

namespace dagwright::check {

bool Exploration::advance() {
  try {
    if (!std::exchange(begun_, true)) {
      take({Action::Kind::start});
      return true;
    }
    if (halted_ || unexpanded_.empty()) return false;
    present_ = std::move(unexpanded_.front());
    unexpanded_.pop_front();
    first_successors_.push_back(successors_.size());
    const std::span<const Action> steps = present_.survey.steps();
    for (std::uint32_t option = 0; option < steps.size(); ++option) {
      since_present_.assign(steps.size() > 1 ? 1 : 0, option);
      take(steps[option]);
    }
  } catch (const Halted&) {
    halted_ = true;
  }
  return !halted_;
}

template <class LookUp>
StepCache::Node Exploration::known(const LookUp& look_up) {
  if (const std::optional<StepCache::Node> node = look_up()) return *node;
  Lesson lesson(cache_, present_way(), present_.state, present_.depth, random_);
  if (!teach_(lesson)) throw Halted();
  const std::optional<StepCache::Node> node = look_up();
  if (!node) refuse_unrepeatable();
  return *node;
}

void Exploration::take(Action step) {
  branch(known([&] { return cache_.follow(step, present_.state); }));
}

void Exploration::branch(StepCache::Node node) {
  if (node.kind == StepCache::Node::Kind::leaf) {
    if ((node.operand & fact::violation) != 0) note(Finding::Kind::misordered);
    next_ = present_.state;
    cache_.apply(node, next_);
    return arrive();
  }
  for (std::uint32_t option = 0; option < node.operand; ++option) {
    since_present_.push_back(option);
    branch(known([&] { return cache_.follow(node, option, present_.state); }));
    since_present_.pop_back();
  }
}

void Exploration::arrive() {
  Digest digest = cache_.digest_of(next_);
  if (const auto met = numbers_.find(digest); met != numbers_.end())
    return successors_.push_back(met->second);
  Survey survey;
  if (survey_next(survey)) digest = cache_.digest_of(next_);
  const auto [number, is_new] = numbers_.try_emplace(digest, static_cast<std::uint32_t>(numbers_.size()));
  successors_.push_back(number->second);
  if (!is_new) return;
  note_faults(survey);
  std::uint32_t link = present_.link;
  for (const std::uint32_t choice : since_present_) {
    links_.push_back({link, choice});
    link = static_cast<std::uint32_t>(links_.size() - 1);
  }
  unexpanded_.push_back({next_, std::move(survey), link, present_.depth + 1});
}

bool Exploration::survey_next(Survey& survey) {
  bool changed = false;
  const auto status = [&](Action action) {
    const StepCache::Node leaf = known([&] { return cache_.follow(action, next_); });
    changed |= cache_.apply(leaf, next_);
    return leaf.operand;
  };
  // A lesson may add threads to the list, though none that this state has.
  SmallVector<std::uint64_t, 16> threads;
  for (const StepCache::Thread& thread : cache_.threads()) {
    if (thread.cell < next_.size() && next_[thread.cell] != 0) threads.push_back(thread.id);
  }
  for (const std::uint64_t id : threads) survey.add_thread(id, status({Action::Kind::thread_status, id}));
  survey.add_device(status({Action::Kind::device_status}), may_put_off_ends_);
  return changed;
}

void Exploration::note_faults(const Survey& survey) {
  if (survey.blocks_a_submission()) note(Finding::Kind::blocking_submit);
  if (survey.strands_a_command()) note(Finding::Kind::stranded);
  if (survey.is_deadlock()) note(Finding::Kind::deadlock);
}

void Exploration::note(Finding::Kind kind) {
  if (!faults_.contains(kind)) faults_[kind] = present_way();
  if (ends_the_search(kind)) throw Halted();
}

Choices Exploration::present_way() const {
  Choices way;
  for (std::uint32_t link = present_.link; link != 0; link = links_[link].parent)
    way.push_back(links_[link].choice);
  std::ranges::reverse(way);
  way.insert(way.end(), since_present_.begin(), since_present_.end());
  return way;
}

bool Exploration::is_exhaustive() const {
  if (!begun_ || halted_ || !unexpanded_.empty()) return false;
  // Most successors have higher numbers, so a few passes from the last state back are enough.
  std::vector<bool> can_end(states());
  std::size_t left = states();
  for (std::size_t left_before = 0; left != 0 && std::exchange(left_before, left) != left;) {
    auto last = successors_.end();
    for (std::size_t state = states(); state-- > 0;) {
      const auto first = successors_.begin() + static_cast<std::ptrdiff_t>(first_successors_[state]);
      if (!can_end[state] &&
          (first == last || std::any_of(first, last, [&](std::uint32_t next) { return can_end[next]; }))) {
        can_end[state] = true;
        --left;
      }
      last = first;
    }
  }
  return left == 0;
}

}  // namespace dagwright::check
