#include "dagwright/scenarios/unroll.hpp"

#include <algorithm>
#include <map>
#include <ranges>
#include <set>

#include "host_actions.hpp"
#include "step_walk.hpp"

namespace dagwright::scenarios {
namespace {

using rules::Program;
using Kind = Program::Kind;

constexpr std::size_t max_ops = 10'000'000;
constexpr std::size_t max_references = 5 * max_ops;
constexpr std::uint32_t steps_between_checks = 1024;

struct TooLarge {};

template <class T>
std::uint32_t size_of(const std::vector<T>& list) {
  return static_cast<std::uint32_t>(list.size());
}

/// Nothing for a step that orders nothing.
std::optional<Kind> kind_of(StepKind kind) {
  constexpr auto kinds = std::to_array<std::pair<StepKind, Kind>>({{StepKind::kernel, Kind::kernel},
                                                                   {StepKind::host_task, Kind::host_task},
                                                                   {StepKind::copy, Kind::copy},
                                                                   {StepKind::fill, Kind::fill},
                                                                   {StepKind::barrier, Kind::barrier},
                                                                   {StepKind::acquire, Kind::acquire},
                                                                   {StepKind::release, Kind::release},
                                                                   {StepKind::wait_event, Kind::wait_event},
                                                                   {StepKind::poll, Kind::poll},
                                                                   {StepKind::flush, Kind::flush},
                                                                   {StepKind::wait_queue, Kind::wait_queue},
                                                                   {StepKind::destroy, Kind::destroy},
                                                                   {StepKind::free, Kind::free},
                                                                   {StepKind::lock, Kind::lock},
                                                                   {StepKind::unlock, Kind::unlock},
                                                                   {StepKind::set, Kind::set},
                                                                   {StepKind::await, Kind::await},
                                                                   {StepKind::send, Kind::send},
                                                                   {StepKind::receive, Kind::receive},
                                                                   {StepKind::work, Kind::work}});
  const auto* const found = std::ranges::find_if(kinds, [&](const auto& pair) { return pair.first == kind; });
  return found == kinds.end() ? std::nullopt : std::optional(found->second);
}

class Unroller {
 public:
  Unroller(const Scenario& scenario, const rules::Limits& limits) : scenario_(scenario), limits_(limits) {}

  Program unroll() {
    for (const QueueSpec& queue : scenario_.queues)
      program_.queues.push_back({queue.name, queue.options.in_order});
    for (const Allocation& allocation : scenario_.allocations)
      program_.storage.push_back({allocation.name, allocation.size, allocation.tracked});
    for (const ThreadScript& script : scenario_.threads) add_thread(script);
    for (Program::Op& op : program_.ops) op.body.first += size_of(program_.ops);
    program_.ops.insert(program_.ops.end(), task_ops_.begin(), task_ops_.end());
    return std::move(program_);
  }

 private:
  struct Held {
    const StorageObject* object;
    const Step* step;
    Program::OpIndex op;
  };

  void add_thread(const ThreadScript& script) {
    const std::uint32_t first = size_of(program_.ops);
    events_.assign(script.event_names, {});
    disposed_.assign(scenario_.allocations.size(), false);
    walk_steps(script.steps, indexes_, [this] { require_room(); }, [this](const Step& step) { add(step); });
    locks_.require_none("the thread");
    if (!accessors_.empty()) refuse_unreleased(*accessors_.front().step, *accessors_.front().object);
    program_.threads.push_back({script.name, {first, size_of(program_.ops) - first}});
  }

  void require_room() {
    const bool too_large = program_.ops.size() + task_ops_.size() > max_ops ||
                           program_.uses.size() + program_.events.size() > max_references;
    if (too_large || (++steps_ % steps_between_checks == 0 && limits_.expired())) throw TooLarge();
  }

  void add(const Step& step) {
    // It orders nothing, but its index may be at fault.
    if (step.kind == StepKind::query) step.subject->span(indexes_);
    const std::optional<Kind> kind = kind_of(step.kind);
    if (!kind) return;
    if (*kind == Kind::lock || *kind == Kind::unlock) locks_.note(HostAction::of(step, indexes_));
    program_.ops.push_back(op_of(step, *kind));
    if (step.event) bind(*step.event);
    if (*kind == Kind::receive) bind(*step.subject);
  }

  Program::Op op_of(const Step& step, Kind kind) {
    Program::Op op{kind,
                   step.queue ? step.queue->member(indexes_) : 0,
                   site_of(step),
                   {size_of(program_.uses)},
                   {size_of(program_.events)},
                   {}};
    std::size_t words = 0;
    for_each_access(step, indexes_, [&](std::uint32_t member, AccessMode mode) {
      const StorageObject& object = object_at(member, step);
      use(object, mode);
      words += object.word_count;
    });
    if (op.is_command() && words > max_words_per_command) refuse_words(step, words);
    for (const Parameter& parameter : step.parameters) {
      if (parameter.whole) whole_of(parameter, indexes_);
    }
    NamedCount events(step);
    for (const Reference& name : step.after) add_events(name, events.add(name.span(indexes_)));
    add_subject(step, op);
    op.uses.count = size_of(program_.uses) - op.uses.first;
    op.events.count = size_of(program_.events) - op.events.first;

    op.body.first = size_of(task_ops_);
    if (kind != Kind::host_task) return op;
    for (const HostAction& action : actions_of(step, indexes_)) {
      require_room();
      if (const std::optional<Kind> inner = kind_of(action.step->kind))
        task_ops_.push_back(op_of(*action.step, *inner));
    }
    op.body.count = size_of(task_ops_) - op.body.first;
    return op;
  }

  void add_subject(const Step& step, Program::Op& op) {
    if (op.kind >= Kind::lock)
      op.object = shared_name(sync_name(step, step.other ? *step.other : *step.subject, indexes_));
    if (op.kind == Kind::wait_event || op.kind == Kind::poll || op.kind == Kind::send)
      add_events(*step.subject, step.subject->span(indexes_));
    if (op.kind == Kind::kernel) step.subject->span(indexes_);
    if (step.amount && op.kind != Kind::copy && op.kind != Kind::fill)
      formats::evaluate_time(*step.amount, indexes_);

    if (op.kind == Kind::copy || op.kind == Kind::fill) {
      const StorageObject* const from = op.kind == Kind::copy ? object_of(step.subject, step) : nullptr;
      const StorageObject* const to = object_of(op.kind == Kind::copy ? step.other : step.subject, step);
      const std::size_t bytes = bytes_of(step, indexes_, from, to);
      if (from != nullptr) use(*from, AccessMode::read, bytes);
      if (to != nullptr) use(*to, AccessMode::write, bytes);
    } else if (op.kind == Kind::acquire) {
      accessors_.push_back({object_of(step.subject, step), &step, size_of(program_.ops)});
      use(*accessors_.back().object, step.mode);
    } else if (op.kind == Kind::release) {
      const StorageObject& object = scenario_.objects[step.subject->member(indexes_)];
      const auto newest = std::ranges::find_if(std::views::reverse(accessors_),
                                               [&](const Held& held) { return held.object == &object; });
      if (newest == accessors_.rend()) refuse_release(step, object);
      op.object = newest->op;
      accessors_.erase(std::next(newest).base());
    } else if (op.kind == Kind::destroy || op.kind == Kind::free) {
      const StorageObject& object = *object_of(step.subject, step);
      use(object, AccessMode::write);
      op.object = object.allocation;
      disposed_[object.allocation] = true;
    }
  }

  const StorageObject& object_at(std::int64_t member, const Step& step) const {
    const StorageObject& object = scenario_.objects[static_cast<std::size_t>(member)];
    if (disposed_[object.allocation]) refuse_disposed(scenario_, object, step.place);
    return object;
  }

  const StorageObject* object_of(const std::optional<Reference>& reference, const Step& step) const {
    return reference ? &object_at(reference->member(indexes_), step) : nullptr;
  }

  /// Part of a buffer still counts as all of it, as a ranged accessor does in SYCL.
  void use(const StorageObject& object, AccessMode mode, std::optional<std::size_t> bytes = std::nullopt) {
    const bool whole = !bytes || scenario_.allocations[object.allocation].tracked;
    program_.uses.push_back({object.allocation,
                             mode,
                             {object.range.begin, whole ? object.range.end : object.range.begin + *bytes}});
  }

  void add_events(const Reference& name, Reference::Span members) {
    for (std::int64_t index = members.first; index <= members.last; ++index) {
      const auto bound = events_[name.base].find(index);
      program_.events.push_back(bound == events_[name.base].end() ? Program::no_event : bound->second);
    }
  }

  void bind(const Reference& name) {
    events_[name.base][name.span(indexes_).first] = size_of(program_.ops) - 1;
  }

  std::uint32_t shared_name(const SyncName& name) {
    const auto [known, is_new] = shared_names_.try_emplace(name.key(), size_of(program_.shared_names));
    if (is_new) program_.shared_names.push_back(name.spelled());
    return known->second;
  }

  std::uint32_t site_of(const Step& step) {
    if (step.number >= program_.sites.size()) program_.sites.resize(step.number + 1);
    Program::Site& site = program_.sites[step.number];
    if (site.origin.line == 0)
      site = {step.subject && step.kind != StepKind::copy ? step.subject->name : step.text, origin_of(step)};
    return step.number;
  }

  const Scenario& scenario_;
  const rules::Limits& limits_;
  Program program_;
  std::vector<Program::Op> task_ops_;  ///< They go after all the threads' ops.
  std::map<SyncName::Key, std::uint32_t> shared_names_;
  std::uint32_t steps_ = 0;

  // Of the thread being unrolled.
  std::vector<std::int64_t> indexes_;
  std::vector<std::map<std::int64_t, Program::OpIndex>> events_;
  std::vector<Held> accessors_;
  std::vector<bool> disposed_;
  HeldLocks locks_;
};

}  // namespace

std::optional<Program> unroll(const Scenario& scenario, const rules::Limits& limits) {
  try {
    return Unroller(scenario, limits).unroll();
  } catch (const TooLarge&) {
    return std::nullopt;
  }
}

}  // namespace dagwright::scenarios
