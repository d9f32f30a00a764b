#include "dagwright/runtime.hpp"

#include <string>
#include <utility>

#include "dagwright/seams/driver.hpp"
#include "dagwright/seams/observer.hpp"
#include "runtime_core.hpp"

namespace dagwright {

RuntimeCore::RuntimeCore(const World& given, const SchedulerFactory& make_scheduler)
    : world(given),
      errors(given.platform),
      memory(given),
      kernels(given.platform),
      scheduler(make_scheduler({world, errors})),
      splits_kernel_cache(scheduler->splits_kernel_cache()),
      commands_numbered_(given.platform) {}

RuntimeCore::~RuntimeCore() {
  if (world.observer != nullptr) world.observer->runtime_ending();
  {
    const ObservedWait observed(world, {Wait::Kind::other_call});
    scheduler.reset();
  }
  errors.print_undelivered();
  if (world.observer != nullptr) world.observer->runtime_ended();
}

void RuntimeCore::require(DeviceId device) const {
  if (index_of(device) >= world.driver.traits().devices) {
    throw InputError("there is no device " + std::to_string(index_of(device)) + ": " +
                     std::to_string(world.driver.traits().devices) + " were opened");
  }
}

void RuntimeCore::require(const BufferStorage& storage) const {
  if (&storage.core() != this) throw InputError("the buffer belongs to another runtime");
}

Event RuntimeCore::submit(Command& command) {
  if (world.observer != nullptr && command.identity.id == CommandId::none) {
    // The search knows a command only by its id, so the id has to stand for all that went into the command,
    // such as what a host task captured.
    Interleaver* const fibers = world.platform.interleaver();
    const std::uint64_t provenance = fibers != nullptr ? fibers->knowledge()[0] : 0;
    command.identity.id = CommandId{commands_numbered_.fetch_add(1) + 1 + provenance};
  }
  const ObservedWait observed(world, {Wait::Kind::submit, index_of(command.identity.id), command.origin, {}});
  return {command.identity.id, scheduler->submit(command)};
}

Runtime::Runtime(const World& world, const SchedulerFactory& make_scheduler)
    : core_(Owned<RuntimeCore>::make(world, make_scheduler)) {}
Runtime::Runtime(Runtime&&) noexcept = default;
Runtime& Runtime::operator=(Runtime&&) noexcept = default;
Runtime::~Runtime() = default;

Queue Runtime::make_queue(const QueueOptions& options) {
  core_->require(options.device);
  const QueueId id = core_->scheduler->add_queue(options);
  if (core_->world.observer != nullptr) core_->world.observer->queue_created(id, options);
  return {*core_, id, options.device};
}

Kernel Runtime::make_kernel(KernelDefinition definition) {
  return Kernel(&core_->kernels.add(*core_, std::move(definition)));
}

Buffer Runtime::make_buffer(std::size_t bytes, void* host_data) {
  if (bytes == 0) throw InputError("a buffer needs at least one byte");
  Buffer buffer(Owned<BufferStorage>::make(*core_, bytes, host_data));
  if (Observer* const observer = core_->world.observer) observer->buffer_created(read(buffer).buffer, bytes);
  return buffer;
}

void* Runtime::allocate(std::size_t bytes, MemoryKind kind, DeviceId device) {
  core_->require(device);
  void* const memory = core_->memory.allocate(bytes, kind, device);
  if (Observer* const observer = core_->world.observer) observer->allocated(memory, bytes, kind, device);
  return memory;
}

void Runtime::free(void* memory) {
  if (Observer* const observer = core_->world.observer) observer->freed(memory);
  core_->memory.free(memory);
}

void Runtime::wait(Event event, Origin origin) {
  const ObservedWait observed(core_->world, {Wait::Kind::event, index_of(event.command), origin, {}});
  core_->scheduler->wait(event.completion);
  core_->errors.throw_if_device_failed();
}

bool Runtime::is_complete(Event event) {
  if (const ObservedWait asking(core_->world, {Wait::Kind::other_call});
      !core_->scheduler->is_complete(event.completion)) {
    if (Observer* const observer = core_->world.observer) observer->queried(event.command);
    return false;
  }
  // To an observer, an answer of yes is a wait that has returned.
  const ObservedWait observed(core_->world, {Wait::Kind::poll, index_of(event.command), {}, {}});
  core_->errors.throw_if_device_failed();
  return true;
}

void Runtime::poll(Event event, Origin origin) {
  const ObservedWait observed(core_->world, {Wait::Kind::poll, index_of(event.command), origin, {}});
  core_->world.platform.poll_until([&] { return core_->scheduler->is_complete(event.completion); });
  core_->errors.throw_if_device_failed();
}

std::vector<AsyncError> Runtime::take_errors() { return core_->errors.take_all(); }

WorkCounts Runtime::work_done() {
  core_->scheduler->publish_work();
  core_->kernels.publish_work();
  return core_->world.platform.work_done();
}

const World& Runtime::world() const { return core_->world; }

}  // namespace dagwright
