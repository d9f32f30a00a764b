#include "untracked_memory.hpp"

#include <iterator>

#include "dagwright/seams/driver.hpp"
#include "dagwright/seams/host_memory.hpp"

namespace dagwright {

UntrackedMemory::~UntrackedMemory() {
  const auto leftovers = std::move(live_.lock()->by_address);
  for (const auto& [memory, allocation] : leftovers) release(memory, allocation);
}

void* UntrackedMemory::allocate(std::size_t bytes, MemoryKind kind, DeviceId device) {
  if (bytes == 0) throw InputError("an allocation needs at least one byte");
  if (kind == MemoryKind::pinned && !driver_.traits().reaches_pinned) {
    throw DeviceError(driver_.traits().device_name + " cannot reach pinned memory through this driver");
  }
  if (kind == MemoryKind::shared && !driver_.traits().has_shared_memory)
    throw DeviceError(driver_.traits().device_name + " has no shared memory through this driver");
  void* const memory =
      kind == MemoryKind::pageable ? allocate_host_memory(bytes) : driver_.allocate(kind, device, bytes);
  live_.lock()->by_address.emplace(static_cast<std::byte*>(memory), Allocation{bytes, kind, device});
  return memory;
}

void UntrackedMemory::free(void* memory) {
  if (memory == nullptr) return;
  const auto entry = live_.lock()->by_address.extract(static_cast<std::byte*>(memory));
  if (entry.empty()) throw InputError("free of memory that this runtime did not allocate, or has freed");
  release(memory, entry.mapped());
}

MemoryKind UntrackedMemory::kind_of(const void* memory, std::size_t bytes) {
  const auto live = live_.lock();
  const auto next = live->by_address.upper_bound(static_cast<const std::byte*>(memory));
  if (next == live->by_address.begin()) return MemoryKind::pageable;
  const auto& [start, allocation] = *std::prev(next);
  const std::size_t offset =
      reinterpret_cast<std::uintptr_t>(memory) - reinterpret_cast<std::uintptr_t>(start);
  if (offset >= allocation.bytes) return MemoryKind::pageable;
  if (bytes > allocation.bytes - offset)
    throw InputError("a copy or fill runs past the end of its allocation");
  return allocation.kind;
}

void UntrackedMemory::release(void* memory, const Allocation& allocation) {
  if (allocation.kind == MemoryKind::pageable) {
    free_host_memory(memory);
  } else {
    driver_.free(allocation.kind, allocation.device, memory);
  }
}

}  // namespace dagwright
