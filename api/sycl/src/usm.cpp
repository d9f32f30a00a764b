#include "usm.hpp"

#include <algorithm>
#include <bit>
#include <map>

#include "dagwright/seams/host_memory.hpp"
#include "failure.hpp"
#include "session.hpp"

namespace sycl {
namespace {

struct Allocation {
  void* block;  ///< What the runtime gave, which an alignment may have made larger.
  size_t bytes;
  usm::alloc kind;
  size_t context_identity;
};

struct Allocations {
  std::mutex mutex;
  std::map<std::uintptr_t, Allocation, std::greater<>> by_start;
};

Allocations& allocations() {
  // Memory may be freed while the process exits.
  static auto* const live = new Allocations;
  return *live;
}

void release(void* memory) {
  if (memory == nullptr) return;
  std::unique_lock lock(allocations().mutex);
  const auto entry = allocations().by_start.extract(reinterpret_cast<std::uintptr_t>(memory));
  lock.unlock();
  if (!entry)
    detail::fail(errc::invalid, "sycl::free of memory that is no USM allocation, or has been freed");
  detail::Session::get().runtime().free(entry.mapped().block);
}

}  // namespace

void* detail::allocate(size_t count, size_t element_bytes, size_t alignment, usm::alloc kind,
                       const context& owner) noexcept {
  using dagwright::MemoryKind;
  alignment = std::max<size_t>(alignment, 1);
  size_t bytes = 0;
  if (count == 0 || kind == usm::alloc::unknown || !std::has_single_bit(alignment) ||
      __builtin_mul_overflow(count, element_bytes, &bytes) || bytes > PTRDIFF_MAX || alignment > PTRDIFF_MAX)
    return nullptr;
  // Both devices align a block to its size, up to the widest alignment.
  size_t room = alignment <= dagwright::widest_alignment ? std::max(bytes, alignment) : bytes + alignment;
  try {
    void* const block =
        Session::get().runtime().allocate(room, kind == usm::alloc::device ? MemoryKind::device
                                                : kind == usm::alloc::host ? MemoryKind::pinned
                                                                           : MemoryKind::shared);
    void* memory = block;
    std::align(alignment, bytes, memory, room);
    const std::scoped_lock lock(allocations().mutex);
    allocations().by_start[reinterpret_cast<std::uintptr_t>(memory)] = {block, bytes, kind,
                                                                        owner.identity({})};
    return memory;
  } catch (const std::exception&) {
    return nullptr;
  }
}

usm::alloc detail::kind_of(const void* memory, const context* owner) {
  const auto address = reinterpret_cast<std::uintptr_t>(memory);
  const std::scoped_lock lock(allocations().mutex);
  const auto found = allocations().by_start.lower_bound(address);
  const bool is_within =
      found != allocations().by_start.end() && address - found->first < found->second.bytes;
  const bool is_owned =
      is_within && (owner == nullptr || owner->identity({}) == found->second.context_identity);
  return is_owned ? found->second.kind : usm::alloc::unknown;
}

void free(void* memory, const context& /*owner*/) { release(memory); }

void free(void* memory, const queue& /*owner*/) { release(memory); }

usm::alloc get_pointer_type(const void* memory, const context& owner) {
  return detail::kind_of(memory, &owner);
}

device get_pointer_device(const void* memory, const context& owner) {
  if (detail::kind_of(memory, &owner) == usm::alloc::unknown)
    detail::fail(errc::invalid, "that is no USM allocation of the context");
  return {};
}

}  // namespace sycl
