#include "dagwright/sim/streams.hpp"

#include <algorithm>
#include <utility>

namespace dagwright::sim {

Streams::Streams(Engine& engine, Executor& executor, std::uint32_t devices)
    : engine_(engine), executor_(executor), queues_by_device_(devices), streams_used_(devices) {}

std::uint32_t Streams::create(DeviceId device, Priority priority) {
  StreamState& stream = streams_.emplace_back();
  stream.device = device;
  stream.priority = priority;
  return static_cast<std::uint32_t>(streams_.size() - 1);
}

void Streams::add(std::uint32_t stream, DeviceOperation operation) {
  make_room(stream);
  operation.visible_at_ns = engine_.now() + engine_.model().launch_latency_ns;
  operation.delay_ns = take_delay(stream);
  operation.dispatch_ns = engine_.model().dispatch_ns;
  streams_[stream].operations.push_back(std::move(operation));
  push(stream, {1, {}, nullptr});
}

void Streams::add_batch(std::uint32_t stream, std::vector<DeviceOperation> operations,
                        std::shared_ptr<const BatchShape> shape) {
  make_room(stream);
  const Nanoseconds delay_ns = take_delay(stream);
  for (std::size_t node = 0; node < operations.size(); ++node) {
    DeviceOperation& operation = operations[node];
    operation.is_batched = true;
    if (shape->predecessor_counts[node] == 0) operation.delay_ns = delay_ns;
    operation.visible_at_ns = engine_.now() + engine_.model().launch_latency_ns;
    streams_[stream].operations.push_back(std::move(operation));
  }
  push(stream, {static_cast<std::uint32_t>(operations.size()), {}, std::move(shape)});
}

void Streams::add_wait(std::uint32_t stream, Mark awaited) {
  make_room(stream);
  push(stream, {0, awaited, nullptr});
}

Nanoseconds Streams::take_delay(std::uint32_t stream) {
  StreamState& state = streams_[stream];
  const Nanoseconds delay_ns = std::exchange(state.delay_ns, 0);
  return state.retired == state.added ? 0 : delay_ns;
}

void Streams::make_room(std::uint32_t stream) {
  const auto depth = static_cast<std::uint64_t>(engine_.model().queue_depth);
  const StreamState& state = streams_[stream];
  if (state.added - state.retired < depth) return;
  await({stream, state.added - depth + 1});
  engine_.enter_driver(std::nullopt);
}

void Streams::push(std::uint32_t stream, Item item) {
  streams_[stream].items.push_back(std::move(item));
  ++streams_[stream].added;
  if (!engine_.model().needs_flush || engine_.flushes_unasked()) flush(stream);
}

void Streams::flush(std::uint32_t stream) {
  StreamState& state = streams_[stream];
  if (state.flushed == state.added) return;
  if (!state.hardware_queue) {
    std::vector<std::uint32_t>& queues = queues_by_device_[index_of(state.device)];
    if (queues.size() < static_cast<std::size_t>(engine_.model().hardware_queues)) {
      queues.push_back(static_cast<std::uint32_t>(hardware_queues_.size()));
      hardware_queues_.emplace_back();
    }
    state.hardware_queue = queues[streams_used_[index_of(state.device)]++ % queues.size()];
  }
  for (; state.flushed < state.added; ++state.flushed)
    hardware_queues_[*state.hardware_queue].push_back(stream);
  to_dispatch_.push_back(*state.hardware_queue);
  dispatch();
}

void Streams::await(Mark mark) {
  StreamState& state = streams_[mark.stream];
  if (mark.items > state.flushed) flush(mark.stream);
  if (!reached(mark)) {
    engine_.show(mark.stream);
    engine_.show(mark.items);
    state.waiters.push_back({mark.items, &engine_.current()});
    engine_.park();
  } else if (mark.items == state.retired && mark.items != 0) {
    engine_.spend(std::max<Nanoseconds>(
        0, state.retired_at_ns + engine_.model().completion_latency_ns - engine_.now()));
  }
  engine_.show(0);
}

void Streams::await_device(DeviceId device) {
  std::vector<Mark> tails;
  for (std::uint32_t stream = 0; stream < streams_.size(); ++stream) {
    if (streams_[stream].device != device || reached(tail(stream))) continue;
    tails.push_back(tail(stream));
    engine_.show(stream);
    engine_.show(tails.back().items);
    flush(stream);
  }
  for (const Mark mark : tails) await(mark);
  if (!tails.empty()) engine_.enter_driver(std::nullopt);
}

void Streams::finish(Running running) {
  StreamState& stream = streams_[running.stream];
  if (const BatchShape* const shape = stream.items.front().shape.get()) {
    for (const std::uint32_t successor : shape->successors[running.node]) {
      if (--stream.blockers[successor] == 0) executor_.begin(*this, {running.stream, successor});
    }
  }
  if (--stream.unfinished != 0) return;
  retire_head(stream);
  to_dispatch_.push_back(*stream.hardware_queue);
  dispatch();
}

void Streams::dispatch() {
  while (!to_dispatch_.empty()) {
    const std::uint32_t queue = to_dispatch_.back();
    to_dispatch_.pop_back();
    while (!hardware_queues_[queue].empty() && dispatch_head(queue)) hardware_queues_[queue].pop_front();
  }
}

bool Streams::dispatch_head(std::uint32_t hardware_queue) {
  const std::uint32_t id = hardware_queues_[hardware_queue].front();
  StreamState& stream = streams_[id];
  if (stream.unfinished != 0) return false;
  const Item& item = stream.items.front();
  if (item.operations == 0) {
    const bool passes = reached(item.awaited);
    if (passes) {
      if (const StreamState& producer = streams_[item.awaited.stream];
          item.awaited.items == producer.retired && producer.retired != 0) {
        stream.released_at_ns =
            std::max(stream.released_at_ns, producer.retired_at_ns + engine_.model().cross_stream_latency_ns);
      }
      retire_head(stream);
    } else if (auto& held = streams_[item.awaited.stream].held_queues;
               !std::ranges::contains(held, hardware_queue)) {
      held.insert(std::ranges::upper_bound(held, hardware_queue), hardware_queue);
    }
    return passes;
  }
  stream.unfinished = item.operations;
  if (item.shape) stream.blockers = item.shape->predecessor_counts;
  for (std::uint32_t node = 0; node < item.operations; ++node) {
    if (!item.shape || stream.blockers[node] == 0) executor_.begin(*this, {id, node});
  }
  return true;
}

void Streams::retire_head(StreamState& stream) {
  for (std::uint32_t node = 0; node < stream.items.front().operations; ++node) stream.operations.pop_front();
  stream.items.pop_front();
  stream.blockers.clear();
  ++stream.retired;
  stream.retired_at_ns = engine_.now();
  to_dispatch_.insert(to_dispatch_.end(), stream.held_queues.begin(), stream.held_queues.end());
  stream.held_queues.clear();

  const Nanoseconds latency_ns = engine_.model().completion_latency_ns;
  std::erase_if(stream.waiters, [&](const Waiter& waiter) {
    if (waiter.items <= stream.retired) engine_.unpark(*waiter.thread, latency_ns);
    return waiter.items <= stream.retired;
  });
  engine_.note_change(latency_ns);
}

void Streams::list_commands(std::vector<CommandId>& commands) const {
  for (const StreamState& stream : streams_) {
    for (const DeviceOperation& operation : stream.operations) commands.push_back(operation.command);
  }
}

void Streams::Item::write_state(StateWriter& writer) const {
  writer(operations, awaited, shape != nullptr);
  if (shape) writer(shape->successors);
}

void Streams::write_waiters(StateWriter& writer) const {
  for (std::size_t stream = 0; stream < streams_.size(); ++stream) {
    if (!streams_[stream].waiters.empty()) writer(stream, streams_[stream].waiters);
  }
}

void Streams::write_state(StateWriter& writer) const {
  writer(streams_.size(), queues_by_device_, streams_used_, hardware_queues_);
  for (const StreamState& stream : streams_) {
    writer(stream.device, stream.added);
    if (stream.added != 0) writer(stream);
  }
}

}  // namespace dagwright::sim
