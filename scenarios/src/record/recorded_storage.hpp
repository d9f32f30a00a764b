#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "journal_reader.hpp"

namespace dagwright::scenarios::recording {

/// The buffers and memory of a recorded program, under names of a scenario. Only what is named is declared.
class RecordedStorage {
 public:
  using Index = std::size_t;

  void add(const journal::BufferMade& buffer);
  void add(const journal::Allocated& memory);

  Index buffer(BufferId id) const { return buffers_.at(id); }
  /// Nothing if the address is not that of a live allocation.
  std::optional<Index> free(std::uintptr_t address);

  bool is_named(Index whole) const { return !wholes_[whole].name.empty(); }
  std::string name(Index whole) { return name(whole, {0, wholes_[whole].bytes}); }
  std::string name(Index whole, ByteRange range);
  /// Memory that the runtime did not allocate is pageable, and each range of it is an object of its own.
  std::pair<Index, ByteRange> locate(std::uintptr_t address, std::size_t bytes);

  bool has_allocations() const { return has_allocations_; }
  /// The sections of the file that declare them.
  std::string text() const;

 private:
  struct Whole {
    std::size_t bytes;
    std::string place;  ///< Empty for a buffer.
    std::string name{};
    std::map<std::pair<std::size_t, std::size_t>, std::string> parts{};
  };

  std::vector<Whole> wholes_;
  std::map<BufferId, Index> buffers_;
  std::map<std::uintptr_t, Index> allocations_;
  std::map<std::pair<std::uintptr_t, std::size_t>, Index> pageable_;
  std::size_t buffers_named_ = 0;
  std::size_t memory_named_ = 0;
  bool has_allocations_ = false;
};

}  // namespace dagwright::scenarios::recording
