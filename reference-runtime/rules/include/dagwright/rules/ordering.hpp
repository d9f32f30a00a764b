#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <span>
#include <string_view>
#include <tuple>
#include <vector>

#include "dagwright/command.hpp"
#include "dagwright/queue.hpp"

namespace dagwright::rules {

using CommandSet = std::set<CommandId>;

/// In the order of `Operation`.
enum class CommandKind : std::uint8_t { barrier, kernel, copy, fill, host_task, host_accessor };

std::string_view name_of(CommandKind kind);

/// What the rules need to know of a command, beside its accesses and events.
struct Submission {
  CommandId id{};
  std::string_view label;
  Origin origin;
  QueueId queue{};
  CommandKind kind{};

  static Submission of(const Command& command) {
    return {command.identity.id, command.identity.label, command.origin, command.queue,
            static_cast<CommandKind>(command.operation.index())};
  }
  bool is_on_host() const { return kind >= CommandKind::host_task; }
};

/// The order that SYCL 2020 demands, for the commands that are not yet complete. It shares no logic with any
/// scheduler, so that it can judge them.
///
/// Only direct predecessors are kept; whoever checks every link has checked the chains.
class Ordering {
 public:
  struct Pending {
    Submission what;
    std::uint64_t number = 0;  ///< Whatever its submitter gave it.
    bool started = false;
    CommandSet must_follow;
    std::vector<CommandId> followers;
    std::vector<BufferId> buffers;

    auto fields() const { return std::tie(started, must_follow); }
  };

  void add_queue(QueueId queue, bool in_order) { queues_[queue].in_order = in_order; }
  void submit(const Submission& command, std::span<const Access> accesses, std::span<const Event> after,
              std::uint64_t number = 0);
  void submit(const Command& command) {
    submit(Submission::of(command), {command.accesses.data(), command.accesses.size()},
           {command.after.data(), command.after.size()});
  }
  void start(CommandId command) { pending_.at(command).started = true; }
  /// A barrier needs no call: it is complete as soon as all that it follows is.
  /// Returns the other commands that may now start.
  std::vector<CommandId> finish(CommandId command);

  const std::map<CommandId, Pending>& pending() const { return pending_; }
  const CommandSet& pending_on(QueueId queue) const { return queues_.at(queue).pending; }
  CommandSet users_of(BufferId buffer) const;

  auto fields() const { return std::tie(pending_, queues_, buffers_); }

 private:
  struct QueueRules {
    bool in_order = false;
    CommandId gate = CommandId::none;  ///< The last command if in order, else the last barrier.
    CommandSet pending;
    CommandSet since_full_barrier;

    auto fields() const { return std::tie(gate, pending, since_full_barrier); }
  };

  using Uses = std::multimap<CommandId, ByteRange>;

  /// A use loses the bytes that a later write covers, as whatever conflicts with it there will follow that
  /// write.
  struct BufferUses {
    Uses readers;
    Uses writers;

    auto fields() const { return std::tie(readers, writers); }
  };

  void order_on_queue(const Submission& command, bool has_events, CommandSet& predecessors);
  void order_on_buffers(CommandId command, std::span<const Access> accesses, CommandSet& predecessors);

  std::map<CommandId, Pending> pending_;
  std::map<QueueId, QueueRules> queues_;
  std::map<BufferId, BufferUses> buffers_;
};

}  // namespace dagwright::rules
