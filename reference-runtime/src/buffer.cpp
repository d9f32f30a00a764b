#include "dagwright/buffer.hpp"

#include <utility>

#include "dagwright/seams/observer.hpp"
#include "runtime_core.hpp"

namespace dagwright {
namespace {

Command host_access(const Access& access, const Identity& identity, Origin origin) {
  Command command;
  command.identity = identity;
  command.origin = origin;
  command.accesses.push_back(access);
  command.operation = HostAccess{};
  return command;
}

}  // namespace

HostAccessor::HostAccessor(HostAccessor&& other) noexcept
    : core_(std::exchange(other.core_, nullptr)), event_(other.event_), data_(other.data_) {}

HostAccessor& HostAccessor::operator=(HostAccessor&& other) noexcept {
  if (this != &other) {
    release();
    core_ = std::exchange(other.core_, nullptr);
    event_ = other.event_;
    data_ = other.data_;
  }
  return *this;
}

void HostAccessor::release() noexcept {
  RuntimeCore* const core = std::exchange(core_, nullptr);
  if (core == nullptr) return;
  data_ = nullptr;
  const ObservedWait observed(core->world, {Wait::Kind::release});
  if (core->world.observer != nullptr) core->world.observer->finished(event_.command);
  core->scheduler->release(event_.completion);
}

void SubBuffer::refuse_range() {
  throw InputError("a sub-buffer must be a non-empty range within its buffer");
}

void* SubBuffer::address_on(DeviceId device) const {
  storage_->core().require(device);
  return storage_->allocate_on(device) + range_.begin;
}

void* SubBuffer::address_on_host() const { return storage_->allocate_on_host() + range_.begin; }

HostAccessor SubBuffer::acquire(AccessMode mode, const Identity& identity, Origin origin) const {
  RuntimeCore& core = storage_->core();
  void* const data = address_on_host();
  Command command = host_access(access(mode), identity, origin);
  const Event event = core.submit(command);
  {
    const ObservedWait observed(core.world, {Wait::Kind::accessor, index_of(event.command), origin, {}});
    core.scheduler->await_access(event.completion);
  }
  if (core.world.observer != nullptr) {
    core.world.observer->started_on_host(core.world.platform.current_thread(), event.command);
  }
  HostAccessor accessor(core, event, data);
  core.errors.throw_if_device_failed();
  return accessor;
}

Buffer::Buffer(Owned<BufferStorage> storage)
    : SubBuffer(storage.get(), storage->core().scheduler->add_buffer(*storage), {0, storage->size()}),
      owned_(std::move(storage)) {}

Buffer::Buffer(Buffer&&) noexcept = default;

Buffer& Buffer::operator=(Buffer&& other) noexcept {
  if (this != &other) {
    end_quietly();
    owned_ = std::move(other.owned_);
    SubBuffer::operator=(other);
  }
  return *this;
}

Buffer::~Buffer() { end_quietly(); }

void Buffer::reserve_on(DeviceId device) const { address_on(device); }

void Buffer::reserve_on_host() const { address_on_host(); }

void Buffer::destroy(Origin origin) { end(true, origin); }

void Buffer::discard(Origin origin) { end(false, origin); }

void Buffer::end(bool writes_back, Origin origin) {
  if (!owned_ || owned_->released()) refuse_destroyed_buffer();
  end_quietly(writes_back, origin);
  owned_->core().errors.throw_if_device_failed();
}

void Buffer::end_quietly(bool writes_back, Origin origin) noexcept {
  if (!owned_ || owned_->released()) return;
  RuntimeCore& core = owned_->core();
  const Access whole = read(*this);
  const ObservedWait observed(core.world, {Wait::Kind::buffer, index_of(whole.buffer), origin, {}});
  if (writes_back && owned_->has_host_data()) {
    Command write_back = host_access(whole, {}, origin);
    const Completion access = core.scheduler->submit(write_back);
    core.scheduler->await_access(access);
    core.scheduler->release(access);
  }
  core.scheduler->remove_buffer(whole.buffer);
  owned_->release();
}

}  // namespace dagwright
