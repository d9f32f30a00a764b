#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "dagwright/ids.hpp"
#include "dagwright/operation.hpp"
#include "dagwright/small_vector.hpp"

namespace dagwright {

/// `write` discards the range's contents; `read_write` keeps them.
enum class AccessMode : std::uint8_t { read = 1, write = 2, read_write = 3 };

constexpr bool reads(AccessMode mode) { return mode != AccessMode::write; }
constexpr bool writes(AccessMode mode) { return mode != AccessMode::read; }

struct ByteRange {
  std::size_t begin = 0;
  std::size_t end = 0;

  std::size_t size() const { return end - begin; }
  bool overlaps(ByteRange other) const { return begin < other.end && other.begin < end; }
  auto fields() const { return std::tie(begin, end); }
};

class BufferStorage;

struct Access {
  BufferStorage* storage = nullptr;  ///< Valid during the submission.
  BufferId buffer{};
  AccessMode mode = AccessMode::read;
  ByteRange range;
};

/// How a command appears to observers. All of it is optional.
struct Identity {
  /// Give every command its own, or leave them all to the runtime. To be searched, a program must give an id
  /// to the same command, with the same captures, under every schedule.
  CommandId id = CommandId::none;
  std::string_view label;  ///< Must outlive the runtime.
  /// Called inside the submission, at the point that fixes its order among all threads. It may run under the
  /// runtime's locks, so it must neither call the runtime nor throw.
  const std::function<void()>* when_ordered = nullptr;
};

/// The record that every scheduler is given.
struct Command {
  Identity identity;
  Origin origin;
  QueueId queue{};           ///< A host accessor has none.
  bool event_wanted = true;  ///< False if the program can never name this command's event.
  SmallVector<Access, 4> accesses;
  SmallVector<Event, 2> after;
  Operation operation;
};

}  // namespace dagwright
