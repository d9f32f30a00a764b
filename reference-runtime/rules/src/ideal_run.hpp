#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "dagwright/rules/ordering.hpp"
#include "dagwright/rules/program_check.hpp"

namespace dagwright::rules {

/// One state of a program on the ideal runtime.
///
/// A command starts the moment it may, and ends whenever it is moved. Starting early loses nothing, since a
/// started command may be as slow as it likes.
class IdealRun {
 public:
  /// A thread's number or, from `Program::threads.size()` on, that plus a command's op.
  using ActorId = std::uint64_t;

  IdealRun(const Program& program, Promises promises);

  std::vector<ActorId> movable() const;
  bool can_move(ActorId id) const;
  void move(ActorId id);

  std::size_t commands_pending() const { return ordering_.pending().size(); }
  bool finished() const { return actors_.empty() && ordering_.pending().empty(); }
  /// Whether it is unfinished, and a runtime may leave all of `movable` unmoved.
  bool may_hang(const std::vector<ActorId>& movable) const;

  /// Two conflicting accesses to untracked memory that are under way now, or one to freed memory.
  std::optional<std::string> race() const;
  WaitForGraph wait_for_graph() const;

  auto fields() const {
    return std::tie(ordering_, actors_, lock_owners_, flags_, channels_, received_, freed_by_, flushed_,
                    host_busy_);
  }

 private:
  using OpIndex = Program::OpIndex;

  struct Actor {
    OpIndex next = 0;
    OpIndex end = 0;
    bool begun = false;   ///< The next op has two halves, and the first is done.
    bool queued = false;  ///< A command that needs the one host thread, or that need not start unasked.
    CommandSet needs;

    auto fields() const { return std::tie(next, begun, queued, needs); }
  };

  struct ActiveUse {
    ActorId actor;
    OpIndex op;
    const Program::Use* use;
  };

  /// The accesses to untracked memory that are under way, and the buffers that threads are about to name.
  std::vector<ActiveUse> active_uses() const;
  bool is_command(ActorId id) const { return id >= program_->threads.size(); }
  OpIndex op_of(ActorId command) const { return static_cast<OpIndex>(command - program_->threads.size()); }
  CommandId command_of(OpIndex event) const;
  bool is_pending(CommandId command) const { return ordering_.pending().contains(command); }

  bool is_enabled(ActorId id, const Actor& actor) const;
  bool takes_the_host_thread(OpIndex op) const;
  /// The commands that a wait or a flush has asked for, and all that they must follow.
  CommandSet asked_for() const;
  /// Returns whether the op is over.
  bool perform(ActorId id, Actor& actor);
  void submit(OpIndex index);
  void start(CommandId command);
  void finish(CommandId command);

  const Program* program_;
  Promises promises_;
  Ordering ordering_;
  std::map<ActorId, Actor> actors_;
  std::map<std::uint32_t, ActorId> lock_owners_;
  std::set<std::uint32_t> flags_;
  std::map<std::uint32_t, std::deque<CommandId>> channels_;
  std::map<OpIndex, CommandId> received_;
  std::map<std::uint32_t, OpIndex> freed_by_;  ///< By storage; destroyed buffers too.
  CommandSet flushed_;
  bool host_busy_ = false;
};

}  // namespace dagwright::rules
