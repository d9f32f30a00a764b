#pragma once

#include <cstdint>
#include <functional>

namespace dagwright::studies {

/// Every `count`th item of a study. Numbers are taken modulo the count, so they may start at 0 or at 1.
struct Shard {
  std::uint64_t number = 0;
  std::uint64_t count = 1;

  bool has(std::uint64_t item) const { return item % count == number % count; }
};

/// May be called from any thread, but by one at a time. `total` is 0 if there is no end in sight.
using ReportProgress = std::function<void(std::uint64_t done, std::uint64_t total)>;

}  // namespace dagwright::studies
