#include "execution.hpp"

#include <algorithm>
#include <utility>

namespace dagwright::check {
namespace {

constexpr std::uint64_t steps_between_looks_at_the_clock = 256;
/// Guards against a program that never ends. Reaching it is never a pass.
constexpr std::uint64_t max_steps = 10'000'000;

}  // namespace

void SearchedExecutor::begin(sim::Streams& streams, sim::Running operation) {
  const auto before = [](sim::Running one, sim::Running other) { return one.fields() < other.fields(); };
  running_.insert(std::ranges::lower_bound(running_, operation, before), operation);
  observer_.started(streams.operation(operation).command);
}

void SearchedExecutor::finish(sim::Streams& streams, std::size_t index) {
  const sim::Running operation = running_[index];
  running_.erase(running_.begin() + static_cast<std::ptrdiff_t>(index));
  observer_.finished(streams.operation(operation).command);
  streams.finish(operation);
}

Execution::Execution(SearchContext& context, Strategy& strategy, Recorder* recorder)
    : context_(context),
      recorder_(recorder),
      engine_(context.model, context.stacks, strategy, cells_, monitor_),
      executor_(monitor_),
      driver_(engine_, executor_, context.options.devices),
      world_{engine_, driver_, &monitor_, context.options.shared_context},
      device_{driver_, executor_},
      device_waiters_{driver_.streams()},
      device_cell_(cells_.add({CellName::Kind::device}, SharedContents::of(device_))),
      ordering_cell_(cells_.add({CellName::Kind::ordering}, SharedContents::of(monitor_.ordering()))) {
  engine_.set_device(device_cell_, cells_.add({CellName::Kind::roll}, SharedContents::of(device_waiters_)));
  if (recorder == nullptr) engine_.stop_hashing();
}

bool Execution::run(Clock::time_point deadline) {
  take({Action::Kind::start});
  while (!monitor_.violation()) {
    const Survey now = survey();
    if (now.is_over()) return true;
    if (now.blocks_a_submission()) note(Finding::Kind::blocking_submit);
    if (now.strands_a_command()) note(Finding::Kind::stranded);
    if (now.is_deadlock()) {
      note(Finding::Kind::deadlock);
      return true;
    }
    if (steps_ == max_steps) return false;
    if (steps_ % steps_between_looks_at_the_clock == 1 && Clock::now() > deadline) return false;
    take(now.steps()[engine_.pick(now.steps().size(), now.steps())]);
  }
  note(Finding::Kind::misordered);
  return true;
}

template <class Perform>
Facts Execution::recorded(Action action, const Perform& perform) {
  if (!recording_) return perform();
  cells_.begin_action();
  const Facts facts = perform();
  recorder_->record(action, cells_.end_action(), facts);
  return facts;
}

void Execution::take(Action step) {
  if (recorder_ != nullptr) {
    const Recorder::Interest interest = recorder_->interest(steps_, cells_);
    recording_ = interest == Recorder::Interest::now;
    if (interest == Recorder::Interest::no_more) engine_.stop_hashing();
  }
  ++steps_;
  recorded(step, [&] {
    const std::uint64_t uses_before = monitor_.uses_of_ordering();
    engine_.begin_step();
    if (step.kind == Action::Kind::start) {
      engine_.spawn("main", [&] { context_.program(world_); });
    } else if (step.kind == Action::Kind::thread_step) {
      monitor_.note_step(ThreadId{step.subject});
      engine_.take_step(ThreadId{step.subject});
    } else {
      engine_.update_device();
      executor_.finish(driver_.streams(), step.subject);
    }
    engine_.end_step();
    // The monitor only watches, so nothing that came earlier in the step depended on this cell.
    if (monitor_.uses_of_ordering() != uses_before) cells_.update(ordering_cell_);
    return monitor_.violation() ? Facts{fact::violation} : Facts{};
  });
}

Survey Execution::survey() {
  Survey now;
  for (const sim::Engine::Thread* const thread : engine_.threads_by_id()) {
    const std::uint64_t id = index_of(thread->id);
    now.add_thread(id, recorded({Action::Kind::thread_status, id}, [&] { return status_of(*thread); }));
  }
  now.add_device(recorded({Action::Kind::device_status}, [&] { return device_status(); }),
                 context_.may_put_off_ends());
  return now;
}

Facts Execution::status_of(const sim::Engine::Thread& thread) {
  Facts facts = engine_.status(thread);
  if (facts == 0) return facts;
  const bool bound = (facts & fact::bound) != 0;
  const std::optional<rules::Monitor::Call> call = monitor_.call_of(thread.id);
  // A thread that has yet to take its call's first step, and is free to, could as well not have made it.
  if (call && (!bound || call->stepped)) {
    facts |= fact::in_call | (bound ? fact::runtime_busy : Facts{});
    if (bound || call->kind != Wait::Kind::submit) return facts;
    submitter_ = thread.id;
    cells_.read(ordering_cell_);
    return facts | fact::submitting | (monitor_.submits_early(thread.id) ? fact::submitting_early : Facts{});
  }
  if (!bound || thread.role == ThreadRole::program) return facts;
  return facts | (monitor_.runs_host_task(thread.id) ? fact::host_task_busy : fact::runtime_busy);
}

Facts Execution::device_status() {
  cells_.read(device_cell_);
  cells_.read(ordering_cell_);
  Facts facts = monitor_.first_ready_unstarted() ? fact::ready_unstarted : Facts{};
  if (executor_.running().empty()) return facts;
  on_device_.clear();
  driver_.streams().list_commands(on_device_);
  std::ranges::sort(on_device_);
  const auto is_on_device = [&](CommandId command) {
    return std::ranges::binary_search(on_device_, command);
  };
  for (const auto& [command, pending] : monitor_.ordering().pending()) {
    if (!is_on_device(command)) {
      facts |= fact::pending_off_device;
    } else if (!std::ranges::all_of(pending.must_follow, is_on_device)) {
      facts |= fact::device_follows_host;
    }
  }
  return facts + fact::one_running * static_cast<Facts>(executor_.running().size());
}

void Execution::note(Finding::Kind kind) {
  if (std::ranges::any_of(findings_, [&](const Finding& known) { return known.kind == kind; })) return;
  Finding& finding = findings_.emplace_back(Finding{.kind = kind, .choices = engine_.choices()});
  if (!narrated_) return;
  finding.schedule = schedule_;
  finding.graph = monitor_.wait_for_graph();
  switch (kind) {
    case Finding::Kind::deadlock:
      finding.explanation = explain(finding.graph);
      break;
    case Finding::Kind::misordered:
      finding.explanation = monitor_.violation().value() + "\n";
      break;
    case Finding::Kind::blocking_submit:
      finding.explanation = monitor_.explain_blocked_submit(submitter_.value());
      break;
    case Finding::Kind::stranded:
      finding.explanation = monitor_.explain_stranded();
      break;
  }
}

}  // namespace dagwright::check
