#pragma once

#include <cstdint>
#include <optional>
#include <tuple>
#include <vector>

#include "convoy.hpp"
#include "lanes.hpp"
#include "node_table.hpp"

namespace dagwright::native {

struct HostJob {
  Completion node;  ///< With none, the job is to be the convoy's runner.
  CommandId command{};
  QueueId queue{};
  HostTask task;

  auto fields() const { return std::tie(node, command, queue); }
};

/// What a step of the graph asks its shell to do, once the lock is dropped.
struct Effects {
  Effects() {}  // NOLINT(modernize-use-equals-default): `= default` would zero all the room for a job.

  std::optional<HostJob> first_host_job;
  std::vector<HostJob> more_host_jobs;
  bool wake_waiters = false;
  bool piled = false;  ///< A command was put on the pile.

  void add(HostJob&& job) {
    if (first_host_job) {
      more_host_jobs.push_back(std::move(job));
    } else {
      first_host_job = std::move(job);
    }
  }

  auto fields() const { return std::tie(first_host_job, more_host_jobs, wake_waiters, piled); }
};

/// Holds commands back until they are ready, and releases them. A state machine with no locks or
/// threads; only its convoy reads the clock.
///
/// A device command is ready once its dependencies in its own context have lanes, since streams can order
/// those, and all others are complete. So a stream never waits on the host. A call that would block for its
/// dependencies waits here for all of them, so that it does not hold up other lanes.
class Graph {
 public:
  Graph(Platform& platform, Meter& meter, Placement placement, const Convoy::Setup& convoy)
      : meter_(meter),
        nodes_(meter),
        lanes_(std::move(placement)),
        convoy_(platform, meter, nodes_, convoy) {}

  Completion admit(const Task& task, Operation&& operation, const Frontier& dependencies, Effects& effects);

  /// A host task has returned, or a host accessor has been released.
  void finish(Completion node, Effects& effects);
  /// The driver has said so.
  void complete(Position position, Effects& effects);

  /// Turns the convoy's members into nodes.
  void disband(Effects& effects);

  /// Nodes wait for these positions, and a thread has yet to take each on.
  std::size_t unwatched() const { return unwatched_.size(); }
  Position take_unwatched();
  void leave_unwatched(Position position) { unwatched_.push_back(position); }
  /// For a thread that has seen `watched` complete: the next position of that lane to watch, if any.
  std::optional<Position> next_watched(Position watched);

  /// Throws `InputError` if this graph cannot have given out the completion.
  void validate(Completion completion) const;
  /// Without what is known to be complete.
  Completion pending(Completion completion) const;
  Frontier pending(const Frontier& frontier) const;

  /// Asks for `wake_waiters` when the node is placed, granted or finished.
  void note_awaited(Completion node);
  bool is_granted(Completion access) const { return nodes_.find(access)->blockers == 0; }

  /// Commands that wait for the host, or run on it.
  std::size_t held() const { return nodes_.size() + convoy_.size(); }

  Convoy& convoy() { return convoy_; }
  NodeTable& nodes() { return nodes_; }
  const NodeTable& nodes() const { return nodes_; }
  Lanes& lanes() { return lanes_; }
  const Lanes& lanes() const { return lanes_; }

  auto fields() const { return std::tie(nodes_, lanes_, convoy_, followers_, unwatched_, admitted_); }

 private:
  struct Entry {
    std::uint64_t sequence;
    Completion node;

    bool operator>(const Entry& other) const {
      return std::tie(sequence, node.sequence) > std::tie(other.sequence, other.node.sequence);
    }
    auto fields() const { return std::tie(sequence, node); }
  };

  /// The nodes that have business with one lane, each in a heap with the earliest position first.
  struct Followers {
    std::vector<Entry> blocked;          ///< Until the position is complete.
    std::vector<Entry> placed;           ///< Kept until then, so that their events can be resolved.
    std::vector<std::uint64_t> watched;  ///< Each has a thread, or will; the earliest is last.

    auto fields() const { return std::tie(blocked, placed, watched); }
  };

  bool follows_only_the_host(const Frontier& dependencies) const;
  void link(Node& node, const Frontier& live);
  Followers& followers_of(LaneId lane);
  /// Returns whether the host has to see `dependency` complete before the task may start.
  bool needs_host(const Task& task, Position dependency) const;
  void follow(Node& node, Position dependency);
  /// Returns whether the earliest blocked node needs a watcher, and if so counts it as having one.
  static bool start_watching(Followers& followers);
  void unblock(Node& node);
  void release_ready(Effects& effects);
  void place(Node& node, Effects& effects);

  Meter& meter_;
  NodeTable nodes_;
  Lanes lanes_;
  Convoy convoy_;
  std::vector<Followers> followers_;
  std::vector<Position> unwatched_;
  std::uint64_t admitted_ = 0;
  std::vector<Node*> ready_;  ///< Empty between calls.
};

}  // namespace dagwright::native
