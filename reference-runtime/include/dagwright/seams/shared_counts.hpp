#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>

#include "dagwright/counters.hpp"

namespace dagwright {

/// Statistics that any thread may add to. Nothing branches on them, so the search does not see them.
template <class Kind, std::size_t Kinds>
class SharedCounts {
 public:
  void add(Kind kind) { values_[index_of(kind)].fetch_add(1, std::memory_order_relaxed); }

  void add(const Counts<Kind, Kinds>& counts) {
    for (std::size_t kind = 0; kind < Kinds; ++kind) {
      values_[kind].fetch_add(counts.values[kind], std::memory_order_relaxed);
    }
  }

  Counts<Kind, Kinds> read() const {
    Counts<Kind, Kinds> counts;
    for (std::size_t kind = 0; kind < Kinds; ++kind) {
      counts.values[kind] = values_[kind].load(std::memory_order_relaxed);
    }
    return counts;
  }

 private:
  std::array<std::atomic<std::uint64_t>, Kinds> values_{};
};

}  // namespace dagwright
