#include "recorded_storage.hpp"

#include <fmt/format.h>

namespace dagwright::scenarios::recording {

void RecordedStorage::add(const journal::BufferMade& buffer) {
  buffers_[buffer.buffer] = wholes_.size();
  wholes_.push_back({buffer.bytes, ""});
}

void RecordedStorage::add(const journal::Allocated& memory) {
  has_allocations_ = true;
  allocations_[memory.address] = wholes_.size();
  wholes_.push_back({memory.bytes, memory.kind == MemoryKind::device ? std::to_string(index_of(memory.device))
                                   : memory.kind == MemoryKind::pageable ? "pageable"
                                                                         : "pinned"});
}

std::optional<RecordedStorage::Index> RecordedStorage::free(std::uintptr_t address) {
  pageable_.erase(pageable_.lower_bound({address, 0}), pageable_.upper_bound({address, SIZE_MAX}));
  const auto freed = allocations_.extract(address);
  return freed ? std::optional(freed.mapped()) : std::nullopt;
}

std::string RecordedStorage::name(Index index, ByteRange range) {
  Whole& whole = wholes_[index];
  if (whole.name.empty()) {
    whole.name = whole.place.empty() ? fmt::format("buffer{}", ++buffers_named_)
                                     : fmt::format("memory{}", ++memory_named_);
  }
  if (range.size() == whole.bytes) return whole.name;
  return whole.parts
      .try_emplace({range.begin, range.size()}, fmt::format("{}_part{}", whole.name, whole.parts.size() + 1))
      .first->second;
}

std::pair<RecordedStorage::Index, ByteRange> RecordedStorage::locate(std::uintptr_t address,
                                                                     std::size_t bytes) {
  if (const auto next = allocations_.upper_bound(address); next != allocations_.begin()) {
    const auto [start, index] = *std::prev(next);
    if (address - start < wholes_[index].bytes) return {index, {address - start, address - start + bytes}};
  }
  const auto [found, is_new] = pageable_.try_emplace({address, bytes}, wholes_.size());
  if (is_new) wholes_.push_back({bytes, "pageable"});
  return {found->second, {0, bytes}};
}

std::string RecordedStorage::text() const {
  std::string buffers;
  std::string memory;
  for (const auto& [bytes, place, name, parts] : wholes_) {
    if (name.empty()) continue;
    std::string& section = place.empty() ? buffers : memory;
    section += place.empty() ? fmt::format("  {}: {}\n", name, bytes)
                             : fmt::format("  {}: {{size: {}, place: {}}}\n", name, bytes, place);
    for (const auto& [range, part] : parts)
      section +=
          fmt::format("  {}: {{within: {}, offset: {}, size: {}}}\n", part, name, range.first, range.second);
  }
  return (buffers.empty() ? "" : "buffers:\n" + buffers) + (memory.empty() ? "" : "memory:\n" + memory);
}

}  // namespace dagwright::scenarios::recording
