#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace dagwright::test {

/// Reads a range of one buffer and changes a range of another, or of the same.
struct RandomStep {
  static constexpr std::size_t buffers = 3;
  static constexpr std::size_t buffer_size = 6;

  enum class Kind : std::uint8_t { kernel, host_task, host_accessor, copy, fill };
  struct Place {
    std::size_t buffer;
    std::size_t offset;
    bool as_sub_buffer;  ///< Otherwise through a ranged accessor.
  };

  Kind kind;
  bool on_in_order_queue;
  std::size_t size;
  Place from;
  Place to;
};

/// The buffers' last contents.
using Contents = std::vector<std::vector<unsigned>>;
Contents run_with_sycl(const std::vector<RandomStep>& steps);
Contents run_in_sequence(const std::vector<RandomStep>& steps);

}  // namespace dagwright::test
