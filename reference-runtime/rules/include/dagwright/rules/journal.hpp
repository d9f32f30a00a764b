#pragma once

// What a program under `dagwright record` writes about itself, one file for each runtime: the version and a
// line feed, then for each entry a `Header` and the bytes of its part. Only that version reads it.

#include <cstdint>
#include <variant>

#include "dagwright/rules/ordering.hpp"
#include "dagwright/seams/observer.hpp"

namespace dagwright::rules::journal {

/// Names the folder for the files.
inline constexpr const char* folder_variable = "DAGWRIGHT_JOURNAL";
inline constexpr std::size_t max_entries = 8'000'000;

struct Header {
  std::uint32_t kind = 0;  ///< The part's index in `Part`.
  std::uint32_t thread = 0;
  Nanoseconds work_ns = 0;  ///< That the thread has spent outside the runtime since its last entry.
};

struct Opened {
  std::uint32_t devices;
  bool shared_context;
  bool simulated;
};
/// The bytes follow. Texts are numbered from 1, and 0 is the empty one.
struct Text {
  std::uint32_t bytes;
};
struct QueueMade {
  QueueId queue;
  QueueOptions options;
};
struct BufferMade {
  BufferId buffer;
  std::size_t bytes;
};
struct Allocated {
  std::uintptr_t address;
  std::size_t bytes;
  MemoryKind kind;
  DeviceId device;
};
struct Freed {
  std::uintptr_t address;
};

/// These two belong to the next `Submitted`.
struct Uses {
  BufferId buffer;
  AccessMode mode;
  ByteRange range;
  bool is_source;  ///< Of a copy.
  bool is_target;  ///< Of a copy or a fill.
};
struct Follows {
  CommandId command;
};

struct Submitted {
  CommandId command;
  CommandKind kind;
  QueueId queue;
  std::uint32_t label;
  std::uint32_t place;
  std::uintptr_t source = 0;
  std::uintptr_t target = 0;
  std::size_t bytes = 0;
  double share = 0;
};
/// How long the command ran.
struct Timed {
  CommandId command;
  Nanoseconds time_ns;
};
struct Released {
  CommandId accessor;
};
/// It is written as the wait begins.
struct Waited {
  Wait::Kind kind;
  std::uint64_t object;
  std::uint32_t place;
};
/// Of a run of questions about incomplete commands, only the first about each is written.
struct Queried {
  CommandId command;
};
struct Flushed {
  QueueId queue;
};
/// The thread's calls are a host task's from here, or, with `none`, no longer.
struct WithinTask {
  CommandId task;
};
/// Another thread begins, perhaps with the number of one that has ended.
struct Started {
  std::uint32_t thread;
  bool is_placed;  ///< Among the starter's steps. It is not if the runtime, or a host task with none, did it.
};
/// It is written as the wait begins.
struct Joining {
  std::uint32_t thread;
};
struct Joined {};
struct Exited {};
/// The last entry of a program that was ended because it could never go on.
struct Hung {};
/// The last entry of a journal that has `max_entries`.
struct Full {};

using Part = std::variant<Opened, Text, QueueMade, BufferMade, Allocated, Freed, Uses, Follows, Submitted,
                          Timed, Released, Waited, Queried, Flushed, WithinTask, Started, Joining, Joined,
                          Exited, Hung, Full>;

}  // namespace dagwright::rules::journal
