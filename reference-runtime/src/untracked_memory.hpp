#pragma once

#include <cstddef>
#include <cstdint>
#include <map>

#include "dagwright/runtime.hpp"
#include "dagwright/seams/guarded.hpp"

namespace dagwright {

/// The program's live allocations.
class UntrackedMemory {
 public:
  explicit UntrackedMemory(const World& world) : driver_(world.driver), live_(world.platform) {}
  UntrackedMemory(const UntrackedMemory&) = delete;
  UntrackedMemory& operator=(const UntrackedMemory&) = delete;
  ~UntrackedMemory();

  void* allocate(std::size_t bytes, MemoryKind kind, DeviceId device);
  void free(void* memory);

  /// Memory that was not allocated here counts as pageable. Throws `InputError` if the bytes begin in an
  /// allocation and run past its end.
  MemoryKind kind_of(const void* memory, std::size_t bytes);

 private:
  struct Allocation {
    std::size_t bytes;
    MemoryKind kind;
    DeviceId device;
  };

  struct Live {
    std::map<std::byte*, Allocation, std::less<>> by_address;

    void write_state(StateWriter& writer) const { writer(by_address.size()); }
  };

  void release(void* memory, const Allocation& allocation);

  Driver& driver_;
  Guarded<Live> live_;
};

}  // namespace dagwright
