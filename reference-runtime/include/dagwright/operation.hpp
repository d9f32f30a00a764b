#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <tuple>
#include <utility>
#include <variant>

#include "dagwright/arguments.hpp"
#include "dagwright/kernel.hpp"

namespace dagwright {

/// A driver's handle for a compiled kernel.
enum class Function : std::uintptr_t {};

class Stopwatch;

struct Barrier {};

struct Launch {
  Launch() = default;
  Launch(Function given, const LaunchShape& size, const LaunchCost& price)
      : function(given), shape(size), cost(price) {}

  Function function{};
  LaunchShape shape;
  bool calls_back = false;  ///< Its kernel has `on_stream`.
  LaunchCost cost;
  Stopwatch* stopwatch = nullptr;
  Arguments arguments;
};

struct Copy {
  void* to = nullptr;
  const void* from = nullptr;
  std::size_t bytes = 0;
  bool pageable = false;  ///< One end is pageable host memory, so the driver may block its caller.
  Stopwatch* stopwatch = nullptr;

  auto fields() const { return std::tie(pageable); }
};

struct Fill {
  void* to = nullptr;
  std::size_t bytes = 0;
  std::uint32_t pattern = 0;
  std::uint32_t pattern_bytes = 1;  ///< 1, 2 or 4.
  Stopwatch* stopwatch = nullptr;

  /// The pattern without the bytes that are not used.
  std::uint32_t value() const { return pattern & (UINT32_MAX >> (32 - 8 * pattern_bytes)); }
  std::size_t count() const { return bytes / pattern_bytes; }
};

using HostFunction = std::function<void(const Arguments&)>;

struct HostTask {
  HostTask() = default;
  explicit HostTask(HostFunction given) : body(std::move(given)) {}

  HostFunction body;
  Arguments arguments;
};

/// The time for which a host accessor is held.
struct HostAccess {};

/// What a command does, with every buffer already turned into an address.
using Operation = std::variant<Barrier, Launch, Copy, Fill, HostTask, HostAccess>;

/// Null unless the operation is a kernel, a copy or a fill.
template <class AnyOperation>
auto stopwatch_in(AnyOperation& operation) -> decltype(&std::get_if<Launch>(&operation)->stopwatch) {
  if (auto* const launch = std::get_if<Launch>(&operation)) return &launch->stopwatch;
  if (auto* const copy = std::get_if<Copy>(&operation)) return &copy->stopwatch;
  auto* const fill = std::get_if<Fill>(&operation);
  return fill != nullptr ? &fill->stopwatch : nullptr;
}

inline bool runs_on_host(const Operation& operation) {
  return std::holds_alternative<HostTask>(operation) || std::holds_alternative<HostAccess>(operation);
}

}  // namespace dagwright
