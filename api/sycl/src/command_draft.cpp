#include "command_draft.hpp"

#include <fmt/format.h>

#include "failure.hpp"
#include "mutex_scope.hpp"
#include "profile.hpp"
#include "session.hpp"
#include "usm.hpp"

namespace sycl::detail {
namespace {

using dagwright::CommandGroup;

void run_and_delete(host_work* work) {
  Session& session = Session::get();
  dagwright::Platform& platform = session.runtime().world().platform;
  Profile* const profile = work->details->profile.get();
  const dagwright::Nanoseconds begin_ns = profile != nullptr ? platform.now() : 0;
  const Duty earlier = std::exchange(current_duty, Duty::running_host_task);
  try {
    work->run();
  } catch (...) {
    work->details->errors->add(std::current_exception());
  }
  if (profile != nullptr) profile->set({begin_ns, platform.now()});
  // Whoever waits for the task may count on its captures having gone.
  current_duty = Duty::destroying_captures;
  delete work;
  current_duty = earlier;
  --session.host_tasks_pending;
}

}  // namespace

command_draft::command_draft(const queue_state& target, origin where) : queue_(target), where_(where) {
  if (target.properties.has_property<property::queue::enable_profiling>())
    profile_ = std::make_shared<Profile>();
}

command_draft::~command_draft() = default;

command_draft::Requirement& command_draft::requirement_for(buffer_state& buffer) {
  for (Requirement& known : requirements_) {
    if (known.buffer.get() == &buffer) return known;
  }
  return requirements_.emplace_back(Requirement{buffer.share()});
}

void command_draft::require(const buffer_use& use) {
  if (use.buffer == nullptr) return;
  Requirement& required = requirement_for(*use.buffer);
  required.reads |= use.reads;
  required.writes |= use.writes;
}

void command_draft::note_captured(buffer_state& buffer) { requirement_for(buffer); }

void command_draft::follow(const event& earlier) {
  if (earlier.token({}).command != 0) {
    const std::shared_ptr<event_details>& details = earlier.details({});
    dependencies_.push_back({earlier.token({}), details, details->errors, details->profile});
  }
}

unsigned command_draft::reserve_local_memory(size_t bytes, size_t alignment) {
  const size_t offset = (local_bytes_ + alignment - 1) / alignment * alignment;
  const size_t available = Session::get().local_memory_bytes();
  if (offset > available || bytes > available - offset)
    throw exception(errc::memory_allocation,
                    fmt::format("a work-group has {} bytes of local memory", available));
  local_bytes_ = offset + bytes;
  return static_cast<unsigned>(offset);
}

template <class Make>
void command_draft::begin(Kind kind, const Make& make) {
  // It converts to the command, which is thus built in place.
  struct Builder {
    const Make& make;
    operator CommandGroup() const { return translating(make); }
  };
  if (command_) fail(errc::invalid, "a command group has only one kernel, host task or memory operation");
  kind_ = kind;
  command_.emplace(Builder{make});
}

void command_draft::set_kernel(kernel_type& type, const void* body, size_t units, size_t group_threads) {
  decltype(body_) owned(type.destroy != nullptr && !Session::get().is_on_gpu() ? body : nullptr,
                        type.destroy);
  begin(Kind::on_device, [&] {
    return command_for({type, body, units, group_threads, type.has_groups ? local_bytes_ : 0}, where_);
  });
  body_ = std::move(owned);
}

void command_draft::set_host_task(std::unique_ptr<host_work> work) {
  begin(Kind::host_task, [&] {
    return CommandGroup::host_task(
        [own = work.get()](const dagwright::Arguments& /*none*/) { run_and_delete(own); });
  });
  work_ = std::move(work);
}

dagwright::Endpoint command_draft::endpoint_of(const memory_end& end, size_t bytes, bool is_written) {
  if (end.buffer == nullptr) return end.pointer;
  Requirement& required = requirement_for(*end.buffer);
  required.is_declared = bytes == end.buffer->range->size() && is_written == required.writes;
  return end.buffer->range->sub_buffer(end.offset, bytes);
}

void command_draft::set_copy(const memory_end& from, const memory_end& to, size_t bytes) {
  if (bytes == 0 || (from.buffer == to.buffer && from.offset == to.offset && from.pointer == to.pointer &&
                     (to.buffer != nullptr || to.pointer != nullptr)))
    return set_nothing();
  begin(Kind::on_device, [&] {
    return CommandGroup::copy(endpoint_of(from, bytes, false), endpoint_of(to, bytes, true), bytes);
  });
}

void command_draft::set_fill(const memory_end& to, size_t bytes, std::uint32_t pattern,
                             std::uint32_t pattern_bytes) {
  begin(Kind::on_device,
        [&] { return CommandGroup::fill(endpoint_of(to, bytes, true), bytes, pattern, pattern_bytes); });
}

void command_draft::set_barrier(bool follows_whole_queue) {
  begin(follows_whole_queue ? Kind::barrier_for_whole_queue : Kind::barrier, CommandGroup::barrier);
}

void command_draft::set_nothing() { begin(Kind::on_device, empty_command); }

void command_draft::declare_requirements(CommandGroup& command) const {
  for (const Requirement& required : requirements_) {
    if (!required.reads && !required.writes)
      fail(errc::kernel_argument, "the command captures an accessor that its group has not required");
    if (!required.buffer->range) continue;
    const dagwright::Access access = required.buffer->use(required.reads, required.writes);
    if (!required.is_declared) command.uses(access);
  }
}

dagwright::Event command_draft::submit_timed(CommandGroup& command) {
  declare_requirements(command);
  MutexScope mutexes(to_runtime(where_));
  for (const Requirement& required : requirements_) {
    if (std::mutex* const mutex = required.buffer->program_mutex();
        mutex != nullptr && required.buffer->range)
      mutexes.guard(required.buffer->whole(), *mutex, dependencies_);
  }
  if (work_) ++Session::get().host_tasks_pending;
  const bool is_timed = profile_ && kind_ != Kind::host_task;
  if (is_timed) command.time_with(profile_->stopwatch());
  const dagwright::Event submitted = queue_.runtime_queue.submit(command, to_runtime(where_));
  static_cast<void>(body_.release());
  static_cast<void>(work_.release());
  if (is_timed) Profile::keep_while_timed(profile_);
  return submitted;
}

dagwright::Event command_draft::submit_barrier(CommandGroup& barrier) {
  // Given events, the runtime's barrier follows only those.
  if (kind_ == Kind::barrier_for_whole_queue && !dependencies_.empty())
    queue_.runtime_queue.submit(CommandGroup::barrier(), to_runtime(where_));
  const dagwright::Event submitted = queue_.runtime_queue.submit(barrier, to_runtime(where_));
  if (!profile_ && requirements_.empty()) return submitted;
  // It has neither times nor accesses, so a command behind it stands in for it.
  CommandGroup stand_in = empty_command();
  return submit_timed(stand_in);
}

event command_draft::submit() {
  if (kind_ == Kind::barrier && dependencies_.empty()) {
    command_.reset();
    kind_ = Kind::on_device;
  }
  if (!command_) set_nothing();
  for (const Dependency& earlier : dependencies_) command_->after(to_runtime(earlier.token));
  std::shared_ptr<event_details> details = !profile_ && dependencies_.empty()
                                               ? queue_.plain_event
                                               : std::make_shared<event_details>(event_details{
                                                     queue_.plain_event->errors, profile_, dependencies_});
  if (work_) work_->details = details;
  const dagwright::Event submitted =
      kind_ >= Kind::barrier ? submit_barrier(*command_) : submit_timed(*command_);
  if (kept_) {
    // The address may be used again once the copy ends, and a recording must not take that for a race.
    if (kind_of(kept_.get()) == usm::alloc::unknown)
      Session::get().runtime().world().observer->freed(kept_.get());
    Session::get().release_later(
        0, [kept = std::move(kept_), submitted] { Session::get().runtime().wait(submitted, {}); });
  }
  return {std::bit_cast<event_token>(submitted), std::move(details)};
}

}  // namespace sycl::detail
