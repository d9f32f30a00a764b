#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "dagwright/check/search.hpp"

namespace dagwright::check {

/// Something that an execution does, whose outcome depends only on the cells that it reads and on its
/// choices.
struct Action {
  enum class Kind : std::uint8_t { start, thread_step, device_step, thread_status, device_status };

  Kind kind{};
  std::uint64_t subject = 0;  ///< A thread's id, or the index of a running device operation.
};

/// Decides an execution's schedule. An execution always runs to its end, so that the program frees its
/// memory.
class Strategy {
 public:
  virtual ~Strategy() = default;

  /// Picks among at least two options. `steps` are the options, and empty for a choice of data.
  virtual std::size_t pick(std::size_t options, std::span<const Action> steps) = 0;
};

/// A strategy for one execution after another.
class Series : public Strategy {
 public:
  /// Prepares an execution, and returns whether there is one.
  virtual bool begin() = 0;

  /// The points of choice that it has told apart.
  virtual std::uint64_t states() const { return 0; }
};

/// Every schedule, one after the other.
std::unique_ptr<Series> brute_force();

/// Endless sampling.
std::unique_ptr<Series> priority_sampling(std::uint64_t seed);

/// One execution. A choice that does not fit wraps round, since an exception would unwind the runtime from
/// the middle of a call and look like a fault of its own.
std::unique_ptr<Strategy> fixed(Choices choices);

/// Throws `InputError`.
[[noreturn]] void refuse_unrepeatable();

}  // namespace dagwright::check
