#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <utility>

#include "dagwright/rules/ordering.hpp"
#include "dagwright/rules/wait_for_graph.hpp"
#include "dagwright/seams/observer.hpp"
#include "dagwright/seams/state_writer.hpp"

namespace dagwright::rules {

/// Holds a run against the ordering rules, and knows who waits for whom. It takes starts from the driver and
/// never sees the runtime's edges. It has no lock.
class Monitor final : public Observer {
 public:
  Monitor() = default;
  /// A real device does not say what has started or ended. Without `sees_device`, reports do not claim to
  /// know.
  explicit Monitor(Ordering so_far, bool sees_device = true)
      : ordering_(std::move(so_far)), sees_device_(sees_device) {}

  /// The first command that started too early, or wait that returned too early.
  const std::optional<std::string>& violation() const { return violation_; }
  WaitForGraph wait_for_graph() const;
  const Ordering& ordering() const { return ordering_; }

  /// Grows whenever the ordering is consulted or changed.
  std::uint64_t uses_of_ordering() const { return uses_of_ordering_; }

  /// With the ordering, this is all of the state. The rest serves only the wording of reports.
  void write_state_of(ThreadId thread, StateWriter& writer) const;

  struct Call {
    Wait::Kind kind;
    bool stepped;  ///< Since it began.
  };

  /// The call of the runtime that the thread is in, if any.
  std::optional<Call> call_of(ThreadId thread) const;
  void note_step(ThreadId thread);
  /// For a thread in a submission: whether its command has a dependency that is not complete.
  bool submits_early(ThreadId thread) const;
  bool runs_host_task(ThreadId thread) const;
  std::string explain_blocked_submit(ThreadId thread) const;
  std::optional<CommandId> first_ready_unstarted() const;
  /// There must be such a command.
  std::string explain_stranded() const;
  /// For a wait that is reported late: it does not need the commands that were submitted after it began.
  void narrow_wait(ThreadId thread, const std::function<bool(CommandId)>& came_later);
  /// From now on, adds a line for each thing that happens.
  void narrate_to(std::vector<std::string>& lines) { narration_ = &lines; }

  void queue_created(QueueId queue, const QueueOptions& options) override;
  void submitted(ThreadId thread, const Command& command) override;
  void started(CommandId command) override;
  void started_on_host(ThreadId thread, CommandId command) override;
  void finished(CommandId command) override;
  void blocked(ThreadId thread, const Wait& wait) override;
  void unblocked(ThreadId thread) override;
  void sketch_with(const Sketcher& sketcher) override { sketcher_ = sketcher; }
  void named(Named kind, std::uint64_t id, std::string_view name) override;
  void lock_taken(ThreadId thread, std::uint64_t lock) override { lock_owners_[lock] = thread; }
  void lock_dropped(std::uint64_t lock) override { lock_owners_.erase(lock); }

 private:
  struct Blocked {
    Wait::Kind kind{};
    std::uint64_t object = 0;
    Origin origin;
    std::string name;
    CommandSet needs;
    bool stepped = false;

    auto fields() const { return std::tie(kind, needs, stepped); }
  };

  class GraphBuilder;

  std::string name_of(Named kind, std::uint64_t id) const;
  std::string describe(CommandId command) const;
  std::string describe(const Blocked& wait) const;
  std::vector<WaitForGraph::Vertex> sketch() const;
  bool is_host_task(CommandId command) const;
  void violate(std::string explanation);

  Ordering ordering_;
  bool sees_device_ = true;
  std::uint64_t uses_of_ordering_ = 0;
  std::map<ThreadId, Blocked> waits_;
  std::map<CommandId, ThreadId> on_host_;  ///< Who runs each host task, or holds each accessor.
  std::map<std::uint64_t, ThreadId> lock_owners_;
  std::map<std::pair<Named, std::uint64_t>, std::string> names_;
  std::optional<std::string> violation_;
  Sketcher sketcher_;
  std::vector<std::string>* narration_ = nullptr;
};

}  // namespace dagwright::rules
