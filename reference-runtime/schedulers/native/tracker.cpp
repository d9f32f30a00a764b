#include "tracker.hpp"

#include <algorithm>
#include <utility>

namespace dagwright::native {
namespace {

/// Commands that wait for the host get no back-pressure, and take about 400 bytes each.
constexpr std::size_t max_held_commands = 10'000'000;

std::uint64_t footprint_of(const Command& command) {
  constexpr std::uint64_t multiplier = 0x9e3779b97f4a7c15;
  std::uint64_t hash = 0;
  for (const Access& access : command.accesses) {
    hash = (hash + index_of(access.buffer) * 4 + index_of(access.mode)) * multiplier + access.range.begin;
    hash = hash * multiplier + access.range.end;
  }
  return hash;
}

}  // namespace

Tracker::Tracker(const World& world, Graph& graph)
    : world_(world), graph_(graph), transfers_(location_count(world)) {}

QueueId Tracker::add_queue(const QueueOptions& options, LaneGroupId lanes, LaneGroupId transfers) {
  const Location location = location_of(world_, options.device);
  transfers_[index_of(location)] = transfers;
  queues_.push_back({options.in_order, lanes, location, {}, {}});
  return static_cast<QueueId>(queues_.size() - 1);
}

BufferId Tracker::add_buffer(const BufferStorage& storage) {
  if (free_buffers_.empty()) {
    free_buffers_.push_back(static_cast<BufferId>(buffers_.size()));
    buffers_.emplace_back();
  }
  const BufferId id = free_buffers_.back();
  free_buffers_.pop_back();
  buffers_[index_of(id)] = BufferState{&storage, Residency(storage), Hazards(storage.size())};
  return id;
}

Frontier Tracker::close(BufferId buffer) {
  BufferState& state = *buffers_[index_of(buffer)];
  state.closed = true;
  return graph_.pending(state.hazards.all_users());
}

void Tracker::forget(BufferId buffer) {
  buffers_[index_of(buffer)].reset();
  free_buffers_.push_back(buffer);
}

void Tracker::validate(const Command& command) const {
  if (graph_.held() >= max_held_commands) {
    throw InputError(
        "more than the limit of 10,000,000 commands wait for the host; wait for some before submitting more");
  }
  for (const Event& event : command.after) graph_.validate(event.completion);
  for (const Access& access : command.accesses) {
    const std::optional<BufferState>& buffer = buffers_[index_of(access.buffer)];
    if (!buffer || buffer->closed || buffer->storage != access.storage) {
      refuse_destroyed_buffer();
    }
  }
}

Completion Tracker::submit(Command& command, Effects& effects) {
  const bool is_barrier = std::holds_alternative<Barrier>(command.operation);
  QueueState* const queue =
      std::holds_alternative<HostAccess>(command.operation) ? nullptr : &queues_[index_of(command.queue)];
  Task task{command.identity.id,
            command.queue,
            {},
            Location::host,
            command.event_wanted,
            blocks_issuer(command.operation),
            0};
  if (!runs_on_host(command.operation)) {
    task.footprint = footprint_of(command);
    task.lanes = queue->lanes;
    task.location = queue->location;
  }

  for (const Access& access : command.accesses) {
    if (reads(access.mode) && !buffer_of(access).residency.is_wholly_at(task.location))
      fetch(access, task.location, effects);
  }
  Frontier& dependencies = dependencies_;
  dependencies.clear();
  for (const Access& access : command.accesses) {
    buffer_of(access).hazards.collect(access.range, access.mode, task.location, dependencies);
  }
  for (const Event& event : command.after) dependencies.add(event.completion);
  const bool follows_all = queue != nullptr && (queue->in_order || (is_barrier && command.after.empty()));
  if (queue != nullptr) dependencies.add(queue->gate);
  if (follows_all && !queue->in_order) dependencies.add(queue->outstanding);

  const Completion completion = graph_.admit(task, std::move(command.operation), dependencies, effects);

  note_accesses(command, task.location, completion);
  if (queue != nullptr) {
    if (follows_all || is_barrier) queue->gate = completion;
    if (follows_all) queue->outstanding.clear();
    // A host task starts only once its dependencies are known to be complete, so it stands for them.
    auto& earlier = queue->outstanding.nodes;
    if (task.location == Location::host && !earlier.empty() &&
        std::ranges::contains(dependencies.nodes, earlier.back()))
      earlier.pop_back();
    graph_.nodes().add_to(queue->outstanding, completion);
  }
  return completion;
}

Frontier Tracker::outstanding(QueueId queue) {
  Frontier& given = queues_[index_of(queue)].outstanding;
  given = graph_.pending(given);
  return given;
}

Frontier Tracker::all_outstanding() const {
  Frontier all = graph_.lanes().tails();
  for (const QueueState& queue : queues_) all.add(queue.outstanding);
  return graph_.pending(all);
}

bool Tracker::blocks_issuer(const Operation& operation) const {
  const auto* const copy = std::get_if<Copy>(&operation);
  return copy != nullptr && copy->pageable && world_.driver.traits().pageable_copy_blocks;
}

void Tracker::fetch(const Access& access, Location location, Effects& effects) {
  BufferState& buffer = buffer_of(access);
  for (const Move& move : buffer.residency.bring(access.range, location)) {
    const Location context = move.context();
    const Copy copy = copy_for(*buffer.storage, move);
    const Task task{CommandId::none,     {}, transfers_[index_of(context)], context, true,
                    blocks_issuer(copy), 0};
    Frontier dependencies;
    buffer.hazards.collect(move.range, AccessMode::read, move.from, dependencies);
    buffer.hazards.note_move(move, graph_.admit(task, copy, dependencies, effects), graph_.nodes());
  }
}

void Tracker::note_accesses(const Command& command, Location location, Completion completion) {
  // Reads go first, so that where a command both reads and writes, it ends up as the writer.
  for (const Access& access : command.accesses) {
    if (!writes(access.mode)) buffer_of(access).hazards.note_read(access.range, completion, graph_.nodes());
  }
  for (const Access& access : command.accesses) {
    if (!writes(access.mode)) continue;
    buffer_of(access).hazards.note_write(access.range, completion);
    buffer_of(access).residency.overwrite(access.range, location);
  }
}

}  // namespace dagwright::native
