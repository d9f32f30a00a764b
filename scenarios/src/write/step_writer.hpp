#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <unordered_map>
#include <vector>

#include "dagwright/formats/place.hpp"
#include "folding.hpp"

namespace dagwright::scenarios::writing {

/// A step's text, all but its amounts.
struct Shape {
  enum class Kind : std::uint8_t { untimed, kernel, host_task, first_launch };

  Kind kind{};
  std::string keys;       ///< For a first launch, the kernel's name.
  std::string comment{};  ///< One line.
};

struct ShapedSteps {
  /// Steps of one shape and one `variety` may be folded together.
  void add(Shape shape, const Amounts& amounts, std::ptrdiff_t variety = 0);

  std::vector<Shape> shapes;
  std::vector<FlatStep> steps;
  std::unordered_map<std::string, std::uint32_t> numbers;
};

struct WrittenScenario {
  std::string text;
  std::size_t steps = 0;
};

std::string thread_name(std::uint32_t thread);

/// Appends a thread of at least one step, with its repetition folded. Its times are scaled by the params
/// `host_percent`, `kernel_percent` and `stall_percent`. Throws `InputError` about `source` if the text is
/// then beyond the format's limits.
void write_thread(std::uint32_t thread, const ShapedSteps& shaped, const formats::Place& source,
                  WrittenScenario& scenario);

}  // namespace dagwright::scenarios::writing
