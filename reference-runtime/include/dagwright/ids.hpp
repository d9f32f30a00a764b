#pragma once

#include <cstddef>
#include <cstdint>
#include <tuple>

namespace dagwright {

using Nanoseconds = std::int64_t;

enum class DeviceId : std::uint32_t {};
enum class QueueId : std::uint32_t {};
enum class BufferId : std::uint32_t {};
enum class ThreadId : std::uint64_t {};

/// Names a command to observers. The runtime's own data moves are `none`.
enum class CommandId : std::uint64_t { none = 0 };

template <class Id>
constexpr std::size_t index_of(Id id) {
  return static_cast<std::size_t>(id);
}

/// A scheduler's name for the completion of a command. Only the scheduler that made it can read it.
struct Completion {
  std::uint64_t sequence = 0;  ///< 0 is always complete.
  std::uint32_t timeline = 0;
  std::uint32_t slot = 0;  ///< Speeds up the look-up; never affects behaviour.

  auto fields() const { return std::tie(sequence, timeline); }
  bool operator==(const Completion& other) const { return fields() == other.fields(); }
};

/// A plain value, valid while its runtime lives. A default-constructed event is complete.
struct Event {
  CommandId command = CommandId::none;
  Completion completion;

  auto fields() const { return std::tie(command, completion); }
};

/// Where the program made a call. The text must outlive the runtime.
struct Origin {
  const char* file = "";
  std::uint32_t line = 0;

  static constexpr Origin here(const char* file = __builtin_FILE(), std::uint32_t line = __builtin_LINE()) {
    return {file, line};
  }
};

}  // namespace dagwright
