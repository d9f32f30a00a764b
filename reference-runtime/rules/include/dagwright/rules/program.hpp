#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "dagwright/command.hpp"

namespace dagwright::rules {

/// A program with its loops unrolled and its names resolved: only what ordering depends on.
struct Program {
  /// An op's position in `ops`. An event is the op that submitted or received it.
  using OpIndex = std::uint32_t;
  static constexpr OpIndex no_event = UINT32_MAX;

  enum class Kind : std::uint8_t {
    kernel,  ///< On queue `object`, like the next four.
    copy,
    fill,
    host_task,
    barrier,
    acquire,
    release,  ///< Of the acquire `object`.
    destroy,
    free,
    work,
    wait_event,
    poll,
    wait_queue,
    flush,
    lock,  ///< Of the shared name `object`, like the rest.
    unlock,
    set,
    await,
    send,
    receive,
  };

  struct Slice {
    std::uint32_t first = 0;
    std::uint32_t count = 0;

    std::uint32_t end() const { return first + count; }
  };

  struct Use {
    std::uint32_t storage;
    AccessMode mode;
    ByteRange range;
  };

  struct Op {
    Kind kind{};
    std::uint32_t object = 0;
    std::uint32_t site = 0;
    Slice uses;
    Slice events;  ///< What it follows, waits for or sends.
    Slice body;    ///< A host task's ops.

    bool is_command() const { return kind <= Kind::barrier; }
  };

  struct Site {
    std::string label;
    Origin origin;
  };

  struct Storage {
    std::string name;
    std::size_t size;
    bool tracked;
  };

  struct Queue {
    std::string name;
    bool in_order;
  };

  struct Thread {
    std::string name;
    Slice ops;
  };

  std::vector<Op> ops;
  std::vector<Use> uses;
  std::vector<OpIndex> events;
  std::vector<Site> sites;
  std::vector<Storage> storage;
  std::vector<Queue> queues;
  std::vector<Thread> threads;
  std::vector<std::string> shared_names;

  std::span<const Use> uses_of(const Op& op) const {
    return std::span(uses).subspan(op.uses.first, op.uses.count);
  }
  std::span<const OpIndex> events_of(const Op& op) const {
    return std::span(events).subspan(op.events.first, op.events.count);
  }
  bool is_tracked(const Use& use) const { return storage[use.storage].tracked; }
};

}  // namespace dagwright::rules
