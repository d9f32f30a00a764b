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
  running_.insert(std::lower_bound(running_.begin(), running_.end(), operation, before), operation);
  observer_.started(streams.operation(operation).command);
}

void SearchedExecutor::finish(sim::Streams& streams, std::size_t index) {
  const sim::Running operation = running_[index];
  running_.erase(running_.begin() + static_cast<std::ptrdiff_t>(index));
  observer_.finished(streams.operation(operation).command);
  streams.finish(operation);
}

Execution::Execution(SearchContext& context, Strategy& strategy, bool narrated)
    : context_(context),
      strategy_(strategy),
      engine_(context.model, context.stacks, strategy, context.memo),
      executor_(monitor_),
      driver_(engine_, executor_, context.options.devices) {
  if (narrated) monitor_.narrate_to(schedule_);
}

bool Execution::run(Clock::time_point deadline) {
  const World world{engine_, driver_, &monitor_, context_.options.shared_context};
  engine_.spawn(
      "main", [&] { context_.program(world); }, ThreadRole::program);
  std::vector<sim::Engine::Thread*> enabled;
  for (; steps_ < max_steps; ++steps_) {
    const bool any_is_bound = engine_.list_enabled(enabled);
    const bool can_move = any_is_bound || !executor_.running().empty();
    if (monitor_.violation()) {
      note(Finding::Kind::misordered, *monitor_.violation() + "\n");
      return true;
    }
    if (!can_move && engine_.all_ended()) return true;
    if (strategy_.phase() != Strategy::Phase::replaying) look_for_stalls();
    if (!can_move) {
      rules::WaitForGraph graph = monitor_.wait_for_graph();
      std::string explanation = explain(graph);
      note(Finding::Kind::deadlock, std::move(explanation), std::move(graph));
      return true;
    }
    if (strategy_.states() > context_.options.max_states) return false;
    if (steps_ % steps_between_looks_at_the_clock == 0 && Clock::now() > deadline) return false;
    take_step(enabled, any_is_bound);
  }
  return false;
}

/// A partial-order reduction. The end of a device operation commutes with every step that does not look at
/// the device, and a late end is the worst case for the ordering rules, so it is put off unless that could
/// hide something: an answer, a start ahead of a command that the device does not hold, or a stall.
bool Execution::device_can_wait() {
  if (!context_.options.merge_states || context_.model.needs_flush || driver_.is_watched() ||
      engine_.has_pollers())
    return false;
  on_device_.clear();
  driver_.streams().list_commands(on_device_);
  std::sort(on_device_.begin(), on_device_.end());
  const auto is_on_device = [&](CommandId command) {
    return std::binary_search(on_device_.begin(), on_device_.end(), command);
  };
  const std::optional<Lull> quiet = lull();
  for (const auto& [command, pending] : monitor_.ordering().pending()) {
    if (is_on_device(command)
            ? !std::all_of(pending.must_follow.begin(), pending.must_follow.end(), is_on_device)
            : quiet.has_value())
      return false;
  }
  return !quiet || !quiet->blocked_submitter;
}

void Execution::take_step(const std::vector<sim::Engine::Thread*>& enabled, bool any_is_bound) {
  actors_.clear();
  for (const sim::Engine::Thread* const thread : enabled) actors_.push_back(index_of(thread->id));
  if (!executor_.running().empty() &&
      !(any_is_bound && engine_.recall_or([&] { return Digest{device_can_wait() ? 1U : 0U}; }).low != 0)) {
    for (const sim::Running operation : executor_.running()) actors_.push_back(operation.stream);
  }
  if (actors_.size() > 1 && strategy_.phase() == Strategy::Phase::exploring) strategy_.visit(digest());
  const std::size_t choice = engine_.pick(actors_.size(), actors_);
  if (choice < enabled.size()) {
    monitor_.note_step(enabled[choice]->id);
    engine_.take_step(*enabled[choice]);
  } else {
    executor_.finish(driver_.streams(), choice - enabled.size());
  }
}

std::optional<Execution::Lull> Execution::lull() {
  Lull quiet;
  for (const sim::Engine::Thread& thread : engine_.threads()) {
    if (thread.ended) continue;
    // A thread that has yet to take its call's first step, and is free to, could as well not have made it.
    const bool about_to_call = engine_.is_bound(thread) && !monitor_.has_stepped_in_call(thread.id);
    const std::optional<Wait::Kind> call = about_to_call ? std::nullopt : monitor_.call_of(thread.id);
    if (engine_.is_bound(thread)) {
      if (call || (thread.role == ThreadRole::runtime && !monitor_.runs_host_task(thread.id)))
        return std::nullopt;
      quiet.host_task_can_move |= thread.role == ThreadRole::runtime;
    }
    quiet.any_in_call |= call.has_value();
    if (call == Wait::Kind::submit) quiet.blocked_submitter = thread.id;
  }
  return quiet;
}

void Execution::look_for_stalls() {
  const std::optional<Lull> quiet = executor_.running().empty() ? lull() : std::nullopt;
  if (!quiet) return;
  if (quiet->blocked_submitter)
    note(Finding::Kind::blocking_submit, monitor_.explain_blocked_submit(*quiet->blocked_submitter));
  if (quiet->any_in_call || quiet->host_task_can_move) return;
  if (const std::optional<std::string> stranded = monitor_.explain_stranded())
    note(Finding::Kind::stranded, *stranded);
}

void Execution::note(Finding::Kind kind, std::string explanation, rules::WaitForGraph graph) {
  if (std::any_of(findings_.begin(), findings_.end(),
                  [&](const Finding& known) { return known.kind == kind; }))
    return;
  findings_.push_back({kind, std::move(explanation), std::move(graph), engine_.choices(), schedule_});
  if (strategy_.phase() != Strategy::Phase::coasting) reached_kinds_ |= 1U << index_of(kind);
}

Digest Execution::digest() {
  writer_.clear();
  writer_(engine_.digest(), driver_, executor_.running(), monitor_);
  return Digest::of(writer_.words());
}

}  // namespace dagwright::check
