#include "host_actions.hpp"

#include <algorithm>
#include <stdexcept>

namespace dagwright::scenarios {

Origin origin_of(const Step& step) { return {step.place.source->c_str(), step.place.line}; }

SyncName sync_name(const Step& step, const Reference& reference, Indexes indexes) {
  return {&reference, reference.span(indexes).first, origin_of(step)};
}

HostAction HostAction::of(const Step& step, Indexes indexes) {
  HostAction action{&step, {}};
  if (step.subject) action.name = sync_name(step, *step.subject, indexes);
  if (step.amount) action.time_ns = formats::evaluate_time(*step.amount, indexes);
  return action;
}

void HostAction::perform(Platform& platform, ProgramSync& sync) const {
  switch (step->kind) {
    case StepKind::lock:
      return sync.lock(name);
    case StepKind::unlock:
      return sync.unlock(name);
    case StepKind::set:
      return sync.set(name);
    case StepKind::await:
      return sync.await(name);
    case StepKind::work:
      return platform.work(time_ns);
    default:
      throw std::runtime_error(step->text);
  }
}

void HeldLocks::note(const HostAction& action) {
  if (action.step->kind == StepKind::lock) held_.push_back({action.step, action.name});
  if (action.step->kind != StepKind::unlock) return;
  const auto held =
      std::ranges::find_if(held_, [&](const Held& lock) { return lock.name.key() == action.name.key(); });
  if (held == held_.end())
    formats::fail(action.step->place, action.name.spelled() + " is unlocked by one who has not locked it");
  held_.erase(held);
}

void HeldLocks::require_none(const char* holder) const {
  if (held_.empty()) return;
  formats::fail(held_.front().step->place,
                std::string(holder) + " ends without unlocking " + held_.front().name.spelled());
}

std::vector<HostAction> actions_of(const Step& host_task, Indexes indexes) {
  std::vector<HostAction> actions;
  HeldLocks locks;
  for (const Step& step : host_task.body) {
    if (step.when && step.when->evaluate(indexes) == 0) continue;
    locks.note(actions.emplace_back(HostAction::of(step, indexes)));
  }
  locks.require_none("the host task");
  return actions;
}

}  // namespace dagwright::scenarios
