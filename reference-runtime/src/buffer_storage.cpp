#include "dagwright/scheduling/buffer_storage.hpp"

#include "dagwright/seams/driver.hpp"
#include "dagwright/seams/host_memory.hpp"
#include "runtime_core.hpp"

namespace dagwright {

std::size_t location_count(const World& world) {
  return 1 + (world.shared_context ? 1 : world.driver.traits().devices);
}

BufferStorage::BufferStorage(RuntimeCore& core, std::size_t size, void* host_data)
    : core_(core), size_(size), host_data_(host_data) {
  while (replicas_.size() < location_count(core.world)) replicas_.emplace_back(core.world.platform);
  if (has_host_data()) allocate_on_host();
}

std::byte* BufferStorage::allocate_on(DeviceId device) {
  refuse_if_released();
  const auto allocate = [&] {
    // Data passes between contexts through the host, and a scheduler plans that under its lock.
    if (replicas_.size() > 2) allocate_on_host();
    return Replica{static_cast<std::byte*>(core_.world.driver.allocate(MemoryKind::device, device, size_)),
                   device};
  };
  return replicas_[index_of(location_of(core_.world, device))].get(allocate).address;
}

std::byte* BufferStorage::allocate_on_host() {
  refuse_if_released();
  const auto allocate = [&] {
    if (has_host_data()) return Replica{static_cast<std::byte*>(host_data_)};
    return Replica{static_cast<std::byte*>(pageable_on_host()
                                               ? allocate_host_memory(size_)
                                               : core_.world.driver.allocate(MemoryKind::pinned, {}, size_))};
  };
  return replicas_[index_of(Location::host)].get(allocate).address;
}

bool BufferStorage::pageable_on_host() const {
  return has_host_data() || !core_.world.driver.traits().reaches_pinned;
}

void BufferStorage::release() {
  released_ = true;
  for (std::size_t location = 0; location < replicas_.size(); ++location) {
    const Replica& replica = replicas_[location].peek();
    if (replica.address == nullptr || replica.address == host_data_) continue;
    if (location != index_of(Location::host)) {
      core_.world.driver.free(MemoryKind::device, replica.device, replica.address);
    } else if (pageable_on_host()) {
      free_host_memory(replica.address);
    } else {
      core_.world.driver.free(MemoryKind::pinned, {}, replica.address);
    }
  }
}

void BufferStorage::refuse_if_released() const {
  if (released_) refuse_destroyed_buffer();
}

}  // namespace dagwright
