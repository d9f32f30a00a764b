#include "dagwright/queue.hpp"

#include "dagwright/seams/observer.hpp"
#include "runtime_core.hpp"

namespace dagwright {
namespace {

/// Checks the ends that are untracked memory, which alone are known before buffers are resolved.
void inspect_untracked_ends(Operation& operation, UntrackedMemory& memory) {
  if (auto* const copy = std::get_if<Copy>(&operation)) {
    for (const void* const end : {copy->from, static_cast<const void*>(copy->to)}) {
      if (end != nullptr && memory.kind_of(end, copy->bytes) == MemoryKind::pageable) copy->pageable = true;
    }
  } else if (const auto* const fill = std::get_if<Fill>(&operation); fill != nullptr && fill->to != nullptr) {
    if (memory.kind_of(fill->to, fill->bytes) == MemoryKind::pageable) {
      throw InputError("a fill needs a buffer, or device or pinned memory of this runtime");
    }
  }
}

/// CUDA leaves the result undefined, and OpenCL fails.
void refuse_overlap(const Copy& copy) {
  const auto range_at = [&](const void* end) {
    return ByteRange{reinterpret_cast<std::uintptr_t>(end),
                     reinterpret_cast<std::uintptr_t>(end) + copy.bytes};
  };
  if (range_at(copy.from).overlaps(range_at(copy.to))) throw InputError("the ends of a copy overlap");
}

void eliminate(Arguments& arguments, const ArgumentMask& mask) {
  if (!mask.empty())
    arguments.erase_if([&](std::size_t index) { return index < mask.size() && mask[index]; });
}

}  // namespace

Event Queue::submit(CommandGroup& group, Origin origin) const {
  if (group.submitted_) throw InputError("a command group can be submitted only once");
  Command& command = group.command_;
  command.queue = id_;
  command.origin = origin;

  auto* const launch = std::get_if<Launch>(&command.operation);
  KernelRecord* const kernel = group.kernel_.record_;
  if (launch != nullptr) {
    if (kernel == nullptr || &kernel->core() != core_) throw InputError("the kernel is not this runtime's");
    launch->function = kernel->function_on(device_);
    launch->calls_back = kernel->calls_back();
    if (command.identity.label.empty()) command.identity.label = kernel->name();
  }
  inspect_untracked_ends(command.operation, core_->memory);

  const bool on_host = runs_on_host(command.operation);
  SmallVector<std::byte*, 4> addresses;
  for (const Access& access : command.accesses) {
    core_->require(*access.storage);
    addresses.push_back(
        (on_host ? access.storage->allocate_on_host() : access.storage->allocate_on(device_)) +
        access.range.begin);
  }
  for (const CommandGroup::BufferPointer& pointer : group.buffer_pointers_) {
    group.set_pointer(pointer.target, addresses[pointer.access] + pointer.offset);
  }

  if (const auto* const copy = std::get_if<Copy>(&command.operation)) refuse_overlap(*copy);
  if (launch != nullptr && core_->splits_kernel_cache) {
    eliminate(launch->arguments, core_->kernels.look_up_mask(*kernel));
  } else if (launch != nullptr) {
    eliminate(launch->arguments, kernel->mask());
  }
  if (Observer* const observer = core_->world.observer; observer != nullptr && !on_host) {
    if (Stopwatch* const stopwatch = observer->stopwatch_for(command, device_)) group.time_with(*stopwatch);
  }
  group.submitted_ = true;
  return core_->submit(command);
}

void Queue::wait(Origin origin) const {
  const ObservedWait observed(core_->world, {Wait::Kind::queue, index_of(id_), origin, {}});
  core_->scheduler->wait(id_);
  core_->errors.throw_if_device_failed();
}

void Queue::wait_and_throw(Origin origin) const {
  wait(origin);
  if (const std::exception_ptr thrown = core_->errors.take_oldest(id_)) std::rethrow_exception(thrown);
}

void Queue::flush() const {
  const ObservedWait observed(core_->world, {Wait::Kind::other_call});
  if (core_->world.observer != nullptr) core_->world.observer->flushed(id_);
  core_->scheduler->flush(id_);
}

}  // namespace dagwright
