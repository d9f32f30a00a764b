#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <tuple>
#include <vector>

#include "dagwright/seams/atomic.hpp"
#include "node_table.hpp"
#include "prefetch.hpp"

namespace dagwright::native {

/// Runs a long streak of short host tasks without the graph. Their order of submission respects all their
/// dependencies, so one worker, the runner, can take them in that order, many for each turn at the lock.
///
/// Unless they are a chain, that orders tasks which could have overlapped, so a helper thread, the escort,
/// looks at the progress now and then. If it is slow, if any other command is submitted, or if someone waits
/// for only some members, the convoy is disbanded: those that have not run become nodes, with their true
/// dependencies. Only the cursor is used outside the lock.
class Convoy {
 public:
  static constexpr Nanoseconds between_looks_ns = 250'000;

  /// Most tasks have no arguments, which would be most of its size, so those are kept apart.
  struct Member {
    static constexpr std::size_t no_arguments = SIZE_MAX;

    CommandId command;
    QueueId queue;
    std::uint32_t dependency_count = 0;
    std::size_t arguments = no_arguments;  ///< An index into its leg's.
    HostFunction body;

    auto fields() const { return std::tie(command, queue, dependency_count); }
  };

  /// Counts the members that the runner has finished, and tells it when to stop.
  class alignas(cache_line_bytes) Cursor {
   public:
    explicit Cursor(Platform& platform) : word_(platform) {}

    /// For the runner, after each member. Returns whether the next is still its own.
    bool step() { return word_.fetch_add(1) < stopped; }

   private:
    friend class Convoy;
    static constexpr std::uint64_t stopped = std::uint64_t{1} << 63;
    Atomic<std::uint64_t> word_;
  };

  /// Gives a node its dependencies, and with them its place in the graph.
  using Link = std::function<void(Node&, std::span<const Completion> dependencies)>;

  struct Setup {
    Cursor* cursor = nullptr;  ///< With none, it takes no members.
    std::uint64_t shortest_streak = 0;
  };

  Convoy(Platform& platform, Meter& meter, NodeTable& nodes, const Setup& setup)
      : platform_(platform),
        meter_(meter),
        nodes_(nodes),
        cursor_(setup.cursor),
        shortest_streak_(setup.shortest_streak),
        streak_needed_(setup.shortest_streak) {}

  std::size_t size() const { return running_.members.size() - passed_ + waiting_.members.size(); }

  /// Counts a host task, and returns whether the streak is long enough for it to join.
  bool extends_streak() {
    if (cursor_ == nullptr || disbanded_leg_) return false;
    if (platform_.reaches(streak_, streak_needed_, 4)) return true;
    ++streak_;
    return false;
  }
  void end_streak() { streak_ = 0; }

  /// `dependencies` are members, complete, or nodes that run on the host. `sequence` follows the last
  /// member's.
  Completion join(std::uint64_t sequence, const Task& task, HostTask&& body,
                  std::span<const Completion> dependencies);
  /// Whether a wait for `awaited` could have ended before the last member does.
  bool could_delay(const Frontier& awaited) const;
  void note_awaited(Completion member);
  void note_node_finished();

  /// Returns whether a runner is needed, and if so counts it as called.
  bool calls_runner() { return !has_runner_ && may_depart() && (has_runner_ = true); }
  /// For the runner: retires its last leg and returns the next, which it runs in order while the cursor says
  /// so. With none it is no longer the runner, and `cut_off` is the node, if any, that it has to finish.
  std::span<Member> next_leg(std::span<const Arguments>& arguments, Completion& cut_off, bool& wake_waiters);

  bool needs_escort() const { return last_loose_ > first_; }
  /// For the escort, at even intervals. Returns false if the convoy has stalled.
  bool keeps_pace(bool& wake_waiters);
  void disband(const Link& link, bool& wake_waiters);

  auto fields() const {
    return std::tie(running_, waiting_, first_, passed_, gate_, awaited_, last_loose_, streak_,
                    streak_needed_, has_runner_, disbanded_leg_, cut_off_, due_, carried_,
                    carried_at_last_look_, node_finished_, backed_off_);
  }

 private:
  /// The graph costs less than this for each task, and would let them overlap.
  static constexpr Nanoseconds slowest_member_ns = 1'000;

  struct Leg {
    std::vector<Member> members;
    std::vector<Completion> dependencies;  ///< Of each member in turn.
    std::vector<Arguments> arguments;

    void clear() {
      members.clear();
      dependencies.clear();
      arguments.clear();
    }

    auto fields() const { return std::tie(members, dependencies); }
  };

  bool is_running() const { return passed_ != running_.members.size(); }
  bool may_depart() const { return gate_.empty() && !waiting_.members.empty(); }
  /// Whether members have lately come and gone faster than the graph would take them.
  bool earns_its_keep(bool goes_on);
  /// Ends the streak and, unless this convoy has carried many, makes the next wait for a longer one.
  void back_off();
  /// Retires the members of the running leg that come before `finished`.
  void pass(std::size_t finished, bool& wake_waiters);
  void adopt(Leg& leg, std::size_t from, bool first_has_started, const Link& link);

  Platform& platform_;
  Meter& meter_;
  NodeTable& nodes_;
  Cursor* cursor_;
  std::uint64_t shortest_streak_;

  Leg running_;
  Leg waiting_;
  std::uint64_t first_ = 0;       ///< The sequence of the first member that is not retired.
  std::size_t passed_ = 0;        ///< Retired members of the running leg.
  std::vector<Completion> gate_;  ///< Nodes that the waiting leg has to follow.
  std::vector<std::uint64_t> awaited_;
  std::uint64_t last_loose_ = 0;  ///< The last member with which the convoy is no true chain.

  std::uint64_t streak_ = 0;
  std::uint64_t streak_needed_;
  bool has_runner_ = false;
  bool disbanded_leg_ = false;  ///< The runner is not back from it, so it must stay in place.
  Completion cut_off_;

  std::uint64_t due_ = 0;  ///< The last member's sequence at the escort's last look.
  std::uint64_t carried_ = 0;
  std::uint64_t carried_at_last_look_ = 0;
  bool node_finished_ = false;  ///< Since that look.
  bool backed_off_ = false;

  // Only `Platform::choose` may see what follows from these.
  Nanoseconds departed_ns_ = 0;
  Nanoseconds credit_ns_ = 0;
};

}  // namespace dagwright::native
