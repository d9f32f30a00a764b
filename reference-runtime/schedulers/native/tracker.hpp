#pragma once

#include <optional>
#include <tuple>
#include <vector>

#include "dagwright/command.hpp"
#include "dagwright/runtime.hpp"
#include "dagwright/scheduling/residency.hpp"
#include "graph.hpp"
#include "hazards.hpp"

namespace dagwright::native {

/// Works out what each command must follow, from its queue, its events and its accesses, and adds the moves
/// that it needs. Like the graph that it feeds, it is a state machine.
class Tracker {
 public:
  Tracker(const World& world, Graph& graph);

  /// Data moves for the queue's context go on `transfers`.
  QueueId add_queue(const QueueOptions& options, LaneGroupId lanes, LaneGroupId transfers);
  BufferId add_buffer(const BufferStorage& storage);

  /// Refuses further accesses, and returns the users to wait for before `forget`.
  Frontier close(BufferId buffer);
  void forget(BufferId buffer);

  /// Throws `InputError` if the command names a closed buffer or a foreign event, or is one too many.
  void validate(const Command& command) const;
  Completion submit(Command& command, Effects& effects);

  /// All that the queue has been given and may not be complete.
  Frontier outstanding(QueueId queue);
  Frontier all_outstanding() const;

  auto fields() const { return std::tie(queues_, buffers_, free_buffers_, transfers_); }

 private:
  struct QueueState {
    bool in_order = false;
    LaneGroupId lanes{};
    Location location{};
    Completion gate;  ///< What every new command follows: the last one if in order, else the last barrier.
    Frontier outstanding;

    auto fields() const { return std::tie(in_order, lanes, location, gate, outstanding); }
  };

  struct BufferState {
    const BufferStorage* storage;
    Residency residency;
    Hazards hazards;
    bool closed = false;

    auto fields() const { return std::tie(residency, hazards, closed); }
  };

  BufferState& buffer_of(const Access& access) { return *buffers_[index_of(access.buffer)]; }
  bool blocks_issuer(const Operation& operation) const;
  void fetch(const Access& access, Location location, Effects& effects);
  void note_accesses(const Command& command, Location location, Completion completion);

  const World& world_;
  Graph& graph_;
  std::vector<QueueState> queues_;
  std::vector<std::optional<BufferState>> buffers_;
  std::vector<BufferId> free_buffers_;
  std::vector<LaneGroupId> transfers_;  ///< By location.
  Frontier dependencies_;               ///< Scratch.
};

}  // namespace dagwright::native
