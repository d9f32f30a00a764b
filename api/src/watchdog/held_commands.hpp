#pragma once

#include <cstdint>
#include <unordered_set>

#include "append_log.hpp"
#include "dagwright/rules/ordering.hpp"

namespace dagwright {

/// The commands that the host holds up: unfinished host tasks and accessors, and all that must follow them.
/// Any other command ends whatever the program does, so it is in no cycle.
///
/// A submission only appends to a log. Most entries leave it unread; the rules are applied to those that
/// stay. `log` has one caller at a time, and so, apart from it, has the rest.
class HeldCommands {
 public:
  void log(const Command& command) {
    for (const Access& access : command.accesses) accesses_.push(access);
    for (const Event& event : command.after) events_.push(event.command);
    entries_.push({rules::Submission::of(command), static_cast<std::uint32_t>(command.accesses.size()),
                   static_cast<std::uint32_t>(command.after.size())});
  }
  /// Any thread may ask.
  std::uint64_t logged() const { return entries_.pushed(); }

  void add_queue(QueueId queue, bool in_order) { ordering_.add_queue(queue, in_order); }
  /// For a host task or accessor, even one whose entry is yet to be seen.
  void finish(CommandId command) {
    if (!entries_.empty() && entries_.front().what.id == command) return drop_front();
    finish_out_of_turn(command);
  }
  /// Drops the oldest entries while they hold nothing up.
  void skim();
  /// Applies the rules to the whole log.
  void absorb();

  std::uint64_t read() const { return entries_.popped(); }
  std::uint64_t unread() const { return logged() - read(); }
  bool empty() const { return entries_.empty() && ordering_.pending().empty(); }
  /// As of the last `absorb`.
  const rules::Ordering& ordering() const { return ordering_; }
  /// Whether it is absorbed, and was not among the first `logged`.
  bool came_after(CommandId command, std::uint64_t logged) const;

 private:
  struct Entry {
    rules::Submission what;
    std::uint32_t accesses = 0;
    std::uint32_t events = 0;
  };

  void drop_front() {
    accesses_.pop(entries_.front().accesses);
    events_.pop(entries_.front().events);
    entries_.pop();
  }
  void finish_out_of_turn(CommandId command);
  void finish_absorbed(CommandId command);

  AppendLog<Entry> entries_;
  AppendLog<Access> accesses_;
  AppendLog<CommandId> events_;
  std::unordered_set<CommandId> finished_early_;  ///< Out of turn, so still in the log.
  rules::Ordering ordering_;
};

}  // namespace dagwright
