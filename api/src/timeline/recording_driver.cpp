#include "recording_driver.hpp"

namespace dagwright {
namespace {

using rules::Timeline;

/// The runtime lets a stream hold about half as many, so the oldest is complete by then.
constexpr std::size_t most_unread_items = 4096;

class CallScope {
 public:
  CallScope(Recorder& recorder, DriverCall kind) : index(recorder.begin_call(kind)), recorder_(recorder) {}
  CallScope(const CallScope&) = delete;
  CallScope& operator=(const CallScope&) = delete;
  ~CallScope() { recorder_.end_call(index); }

  const std::uint32_t index;

 private:
  Recorder& recorder_;
};

}  // namespace

RecordingDriver::RecordingDriver(const World& world, Recorder& recorder, bool simulated)
    : Driver(world.driver.traits()),
      platform_(world.platform),
      real_(world.driver),
      recorder_(recorder),
      simulated_(simulated) {}

RecordingDriver::~RecordingDriver() {
  for (const auto& [device, epoch] : epochs_) real_.destroy(epoch.event);
}

template <class Call>
auto RecordingDriver::noted(DriverCall kind, const Call& call) {
  const CallScope scope(recorder_, kind);
  return call();
}

RecordingDriver::StreamState& RecordingDriver::state_of(Stream stream) {
  const std::scoped_lock lock(mutex_);
  return *streams_.at(stream);
}

void RecordingDriver::stamp(Stream stream, StreamState& state, Item& item, std::size_t side) {
  item.stamps.at(side).asked_at_ns = platform_.now();
  if (!traits().timed_events) return;
  if (state.spare_events.empty()) state.spare_events.push_back(real_.create_event(state.device));
  real_.record(stream, state.spare_events.back());
  item.events.at(side) = state.spare_events.back();
  state.spare_events.pop_back();
}

void RecordingDriver::read_oldest(StreamState& state) {
  Item& item = state.items[state.items_read];
  if (traits().timed_events) real_.wait(item.events[1]);
  for (const std::size_t side : {0, 1}) {
    Stamp& read = item.stamps.at(side);
    read.time_ns =
        traits().timed_events ? real_.time_between(state.epoch, item.events.at(side)) : read.asked_at_ns;
  }
  if (traits().timed_events)
    state.spare_events.insert(state.spare_events.end(), item.events.begin(), item.events.end());
  ++state.items_read;
}

template <class Call>
void RecordingDriver::add(DriverCall kind, Stream stream, const Batch& batch, const Call& call) {
  StreamState& state = state_of(stream);
  Item item{.operations = static_cast<std::uint32_t>(batch.nodes.size())};
  if (!simulated_) stamp(stream, state, item, 0);
  {
    const CallScope scope(recorder_, kind);
    if (scope.index == Timeline::none) {
      if (traits().timed_events) state.spare_events.push_back(item.events[0]);
      return call(batch);
    }
    item.first_operation = recorder_.add_operations(scope.index, state.index, batch);
    SmallVector<Batch::Node, 1> nodes;
    for (const Batch::Node& node : batch.nodes) {
      nodes.push_back(
          {Recorder::id_of_operation(item.first_operation + static_cast<std::uint32_t>(nodes.size())),
           node.operation});
    }
    try {
      call(Batch{{nodes.data(), nodes.size()}, batch.edges});
    } catch (const DeviceError&) {
      if (traits().timed_events) state.spare_events.push_back(item.events[0]);
      throw;
    }
  }
  if (simulated_) return;
  stamp(stream, state, item, 1);
  state.items.push_back(item);
  if (state.items.size() - state.items_read > most_unread_items) read_oldest(state);
}

template <class Work, class Call>
void RecordingDriver::add_one(DriverCall kind, Stream stream, CommandId command, const Call& call) {
  const Operation of_its_kind(std::in_place_type<Work>);
  const Batch::Node node{command, &of_its_kind};
  add(kind, stream, {{&node, 1}, {}}, [&](const Batch& renamed) { call(renamed.nodes.front().command); });
}

void RecordingDriver::destroy(Stream stream) noexcept {
  StreamState& state = state_of(stream);
  try {
    while (state.items_read < state.items.size()) read_oldest(state);
  } catch (const DeviceError&) {
    // The runtime reports the failure. What was not read has no times.
  }
  for (; state.items.size() > state.items_read; state.items.pop_back()) {
    for (const DriverEvent event : state.items.back().events) state.spare_events.push_back(event);
  }
  for (const DriverEvent event : std::exchange(state.spare_events, {})) real_.destroy(event);
  real_.destroy(stream);
}

Nanoseconds RecordingDriver::report_times() {
  std::map<std::size_t, std::vector<Stamp*>> by_clock;
  for (auto& [device, epoch] : epochs_) by_clock[device].push_back(&epoch.stamp);
  for (StreamState& state : states_) {
    std::vector<Stamp*>& stamps = by_clock[index_of(state.device) % traits().physical_devices];
    for (Item& item : state.items) stamps.insert(stamps.end(), {item.stamps.data(), &item.stamps[1]});
  }
  for (const auto& [device, stamps] : by_clock) move_to_host_clock(stamps);
  for (const StreamState& state : states_) {
    for (const auto& [first, count, stamps, events] : state.items) {
      for (std::uint32_t operation = first; operation < first + count; ++operation)
        recorder_.set_execution(operation,
                                {stamps[0].time_ns, std::max(stamps[0].time_ns, stamps[1].time_ns)});
    }
  }
  Nanoseconds error_ns = 0;
  for (const auto& [device, epoch] : epochs_)
    error_ns = std::max(error_ns, epoch.seen_at_ns - epoch.stamp.time_ns);
  return error_ns;
}

Stream RecordingDriver::do_create_stream(DeviceId device, Priority priority) {
  const Stream stream =
      noted(DriverCall::stream_create, [&] { return real_.create_stream(device, priority); });
  const std::scoped_lock lock(mutex_);
  StreamState& state = states_.emplace_back(StreamState{recorder_.add_stream(device), device});
  streams_[stream] = &state;
  if (!traits().timed_events) return stream;
  const std::size_t physical = index_of(device) % traits().physical_devices;
  if (!epochs_.contains(physical)) {
    const DriverEvent epoch = real_.create_event(device);
    epochs_[physical] = {{platform_.now()}, 0, epoch};
    real_.record(stream, epoch);
    real_.wait(epoch);
    epochs_[physical].seen_at_ns = platform_.now();
  }
  state.epoch = epochs_[physical].event;
  return stream;
}

DriverEvent RecordingDriver::do_create_event(DeviceId device) {
  return noted(DriverCall::event_create, [&] { return real_.create_event(device); });
}
void* RecordingDriver::do_allocate(MemoryKind kind, DeviceId device, std::size_t bytes) {
  return noted(DriverCall::allocate, [&] { return real_.allocate(kind, device, bytes); });
}
void RecordingDriver::do_free(MemoryKind kind, DeviceId device, void* memory) noexcept {
  noted(DriverCall::free, [&] { real_.free(kind, device, memory); });
}
Function RecordingDriver::do_compile(DeviceId device, const KernelDefinition& kernel) {
  return noted(DriverCall::compile, [&] { return real_.compile(device, kernel); });
}
void RecordingDriver::do_launch(Stream stream, CommandId command, const Launch& launch) {
  add_one<Launch>(DriverCall::launch, stream, command,
                  [&](CommandId id) { real_.launch(stream, id, launch); });
}
void RecordingDriver::do_copy(Stream stream, CommandId command, const Copy& copy) {
  add_one<Copy>(DriverCall::copy, stream, command, [&](CommandId id) { real_.copy(stream, id, copy); });
}
void RecordingDriver::do_fill(Stream stream, CommandId command, const Fill& fill) {
  add_one<Fill>(DriverCall::fill, stream, command, [&](CommandId id) { real_.fill(stream, id, fill); });
}
BatchPlan RecordingDriver::do_instantiate(DeviceId device, const Batch& batch) {
  return noted(DriverCall::batch_instantiate, [&] { return real_.instantiate(device, batch); });
}
void RecordingDriver::do_launch_batch(Stream stream, BatchPlan plan, const Batch& batch) {
  add(DriverCall::batch_launch, stream, batch,
      [&](const Batch& renamed) { real_.launch_batch(stream, plan, renamed); });
}
void RecordingDriver::do_record(Stream stream, DriverEvent event) {
  noted(DriverCall::event_record, [&] { real_.record(stream, event); });
}
void RecordingDriver::do_stream_wait(Stream stream, DriverEvent event) {
  noted(DriverCall::stream_wait, [&] { real_.stream_wait(stream, event); });
}
void RecordingDriver::do_flush(Stream stream) {
  noted(DriverCall::flush, [&] { real_.flush(stream); });
}
bool RecordingDriver::do_query(DriverEvent event) {
  return noted(DriverCall::event_query, [&] { return real_.query(event); });
}
bool RecordingDriver::do_query(Stream stream) {
  return noted(DriverCall::stream_query, [&] { return real_.query(stream); });
}
void RecordingDriver::do_wait(DriverEvent event) {
  noted(DriverCall::event_wait, [&] { real_.wait(event); });
}
void RecordingDriver::do_wait(Stream stream) {
  noted(DriverCall::stream_synchronize, [&] { real_.wait(stream); });
}

}  // namespace dagwright
