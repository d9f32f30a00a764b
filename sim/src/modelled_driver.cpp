#include "dagwright/sim/modelled_driver.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include "dagwright/seams/host_memory.hpp"

namespace dagwright::sim {
namespace {

DriverTraits traits_of(const CostModel& model, std::uint32_t devices) {
  DriverTraits traits;
  traits.device_name = "the model " + model.name;
  traits.devices = devices;
  traits.physical_devices = devices;
  traits.batches = model.batches;
  traits.needs_flush = model.needs_flush;
  traits.pageable_copy_blocks = model.pageable_copy_blocks;
  traits.reaches_pinned = model.reaches_pinned;
  return traits;
}

std::uint32_t number_of(Stream stream) { return static_cast<std::uint32_t>(stream); }

Function function_of(const Batch::Node& node) {
  const auto* const launch = std::get_if<Launch>(node.operation);
  return launch != nullptr ? launch->function : Function{};
}

BatchShape shape_of(const Batch& batch) {
  const std::size_t nodes = batch.nodes.size();
  BatchShape shape{std::vector<std::vector<std::uint32_t>>(nodes), std::vector<std::uint32_t>(nodes),
                   std::vector<bool>(nodes)};
  std::vector<bool> is_continued(nodes);
  std::vector<bool> continues(nodes);
  for (const auto [from, to] : batch.edges) {
    shape.successors[from].push_back(to);
    ++shape.predecessor_counts[to];
    if (is_continued[from] || continues[to]) {
      shape.follows_another_branch[to] = true;
      ++shape.crossings;
    } else {
      is_continued[from] = continues[to] = true;
    }
  }
  shape.roots = static_cast<std::uint32_t>(
      std::count(shape.predecessor_counts.begin(), shape.predecessor_counts.end(), 0));
  return shape;
}

void set_dispatch_times(std::vector<DeviceOperation>& operations, const Batch& batch, const BatchShape& shape,
                        const CostModel& model) {
  const std::uint64_t most_blocks = batch.most_blocks_to_launch_early();
  const bool early = std::ranges::all_of(operations, [&](const DeviceOperation& work) {
    const auto* const launch = std::get_if<Launch>(&work.operation);
    return launch == nullptr || std::cmp_less_equal(blocks_of(*launch, model), most_blocks);
  });
  for (std::size_t node = 0; node < operations.size(); ++node) {
    Nanoseconds& time_ns = operations[node].dispatch_ns;
    time_ns = early && std::holds_alternative<Launch>(operations[node].operation) ? model.early_dispatch_ns
                                                                                  : model.batch_dispatch_ns;
    if (shape.follows_another_branch[node]) time_ns += model.crossing_latency_ns;
    if (shape.predecessor_counts[node] == 0)
      time_ns += model.batch_latency_ns + (shape.is_chain() ? 0 : model.branched_batch_latency_ns);
  }
}

}  // namespace

ModelledDriver::ModelledDriver(Engine& engine, Executor& executor, std::uint32_t devices)
    : Driver(traits_of(engine.model(), devices)),
      engine_(engine),
      model_(engine.model()),
      streams_(engine, executor, devices) {}

ModelledDriver::~ModelledDriver() {
  for (const auto& allocation : allocations_) free_host_memory(allocation.first);
}

void ModelledDriver::enter(DriverCall call, Nanoseconds cost_ns, bool takes_lock) {
  engine_.enter_driver(call);
  if (takes_lock) {
    engine_.spend(std::max<Nanoseconds>(0, lock_free_at_ns_ - engine_.now()));
    lock_free_at_ns_ = engine_.now() + cost_ns * model_.locked_percent / 100;
  }
  engine_.spend(cost_ns);
  engine_.catch_up();
}

void ModelledDriver::enter_to_add(DriverCall call, Stream stream, Nanoseconds cost_ns, std::size_t batched) {
  const SchedulerCosts& around = model_.scheduler;
  if (Engine::Thread& self = engine_.current();
      self.role != ThreadRole::program && !std::exchange(self.has_issued, true))
    engine_.spend(around.cold_threads_ns / 1000);
  engine_.spend(
      (around.issues_ns + around.batched_ns * static_cast<Nanoseconds>(batched) + around.driver_calls_ns) /
      1000);
  enter(call, cost_ns + (std::exchange(last_stream_, stream) != stream ? model_.stream_switch_ns : 0));
}

template <class Handle>
Handle ModelledDriver::shown(std::size_t index) {
  engine_.show(index);
  return static_cast<Handle>(index);
}

Stream ModelledDriver::do_create_stream(DeviceId device, Priority priority) {
  enter(DriverCall::stream_create, model_.stream_create_ns);
  return shown<Stream>(streams_.create(device, priority));
}

DriverEvent ModelledDriver::do_create_event(DeviceId /*device*/) {
  enter(DriverCall::event_create, model_.event_create_ns);
  events_.emplace_back();
  return shown<DriverEvent>(events_.size() - 1);
}

void* ModelledDriver::do_allocate(MemoryKind kind, DeviceId device, std::size_t bytes) {
  enter(DriverCall::allocate, model_.allocate_ns);
  void* const memory = allocate_host_memory(bytes);
  allocations_[static_cast<std::byte*>(memory)] = {bytes, kind, device};
  return memory;
}

void ModelledDriver::do_free(MemoryKind /*kind*/, DeviceId device, void* memory) noexcept {
  enter(DriverCall::free, model_.free_ns);
  if (model_.free_synchronizes) streams_.await_device(device);
  allocations_.erase(static_cast<std::byte*>(memory));
  free_host_memory(memory);
}

Function ModelledDriver::do_compile(DeviceId /*device*/, const KernelDefinition& kernel) {
  const Nanoseconds compile_ns = kernel.compile_ns >= 0 ? kernel.compile_ns : model_.compile_ns;
  enter(DriverCall::compile, model_.kernels_cached ? model_.load_cached_ns : compile_ns, false);
  kernels_.push_back({&kernel});
  return shown<Function>(kernels_.size() - 1);
}

DeviceOperation ModelledDriver::prepare(std::uint32_t stream, CommandId command, const Launch& launch) {
  CompiledKernel& kernel = kernels_[index_of(launch.function)];
  if (model_.first_launch_synchronizes && !std::exchange(kernel.launched, true)) {
    streams_.await_device(streams_.device(stream));
  }
  return {command, launch, kernel.definition};
}

void ModelledDriver::do_launch(Stream stream, CommandId command, const Launch& launch) {
  enter_to_add(
      DriverCall::launch, stream,
      model_.launch_ns + model_.launch_argument_ns * static_cast<Nanoseconds>(launch.arguments.count()));
  streams_.add(number_of(stream), prepare(number_of(stream), command, launch));
}

ModelledDriver::Allocation ModelledDriver::allocation_at(const void* address) const {
  const auto* const byte = static_cast<const std::byte*>(address);
  if (const auto next = allocations_.upper_bound(byte); next != allocations_.begin()) {
    const auto& [start, allocation] = *std::prev(next);
    if (std::less<>()(byte, start + allocation.bytes)) return allocation;
  }
  return {0, MemoryKind::pageable, {}};
}

void ModelledDriver::do_copy(Stream stream, CommandId command, const Copy& copy) {
  enter_to_add(DriverCall::copy, stream, model_.copy_ns);
  const Allocation from = allocation_at(copy.from);
  const Allocation to = allocation_at(copy.to);
  Route route = from.device == to.device ? Route::within_device : Route::between_devices;
  if (from.kind != MemoryKind::device) route = Route::to_device;
  if (to.kind != MemoryKind::device) route = Route::to_host;
  streams_.add(number_of(stream), {command, copy, nullptr, route});
  if (model_.pageable_copy_blocks && (from.kind == MemoryKind::pageable || to.kind == MemoryKind::pageable)) {
    streams_.await(streams_.tail(number_of(stream)));
  }
}

void ModelledDriver::do_fill(Stream stream, CommandId command, const Fill& fill) {
  enter_to_add(DriverCall::fill, stream, model_.fill_ns);
  streams_.add(number_of(stream), {command, fill});
}

BatchPlan ModelledDriver::do_instantiate(DeviceId /*device*/, const Batch& batch) {
  auto shape = std::make_shared<const BatchShape>(shape_of(batch));
  const Nanoseconds node_ns =
      model_.batch_instantiate_node_ns + (shape->is_chain() ? 0 : model_.batch_instantiate_branched_node_ns);
  enter(DriverCall::batch_instantiate, model_.batch_instantiate_ns + node_ns * std::ssize(batch.nodes) +
                                           shape->crossings * model_.batch_instantiate_crossing_ns);
  Plan& plan = plans_.emplace_back();
  plan.shape = std::move(shape);
  for (const Batch::Node& node : batch.nodes) plan.functions.push_back(function_of(node));
  return shown<BatchPlan>(plans_.size() - 1);
}

void ModelledDriver::do_launch_batch(Stream stream, BatchPlan plan, const Batch& batch) {
  Plan& state = plans_[index_of(plan)];
  const BatchShape& shape = *state.shape;
  Nanoseconds cost_ns = model_.batch_launch_ns + (shape.roots - 1) * model_.batch_branch_ns +
                        shape.crossings * model_.batch_crossing_ns +
                        (shape.is_chain() ? 0 : std::ssize(batch.nodes) * model_.batch_branched_node_ns);
  for (std::size_t node = 0; node < batch.nodes.size(); ++node) {
    const Function function = function_of(batch.nodes[node]);
    const bool same = std::exchange(state.functions[node], function) == function;
    cost_ns += same ? model_.batch_rewrite_node_ns : model_.batch_replace_node_ns;
  }
  enter_to_add(DriverCall::batch_launch, stream, cost_ns, batch.nodes.size());

  const std::uint32_t id = number_of(stream);
  std::vector<DeviceOperation> operations;
  operations.reserve(batch.nodes.size());
  for (const Batch::Node& node : batch.nodes) {
    const auto* const launch = std::get_if<Launch>(node.operation);
    operations.push_back(launch != nullptr ? prepare(id, node.command, *launch)
                                           : DeviceOperation{node.command, *node.operation});
  }
  set_dispatch_times(operations, batch, shape, model_);
  if (state.last_launch.stream != id && !streams_.reached(state.last_launch)) {
    streams_.flush(state.last_launch.stream);
    streams_.add_wait(id, state.last_launch);
  }
  streams_.add_batch(id, std::move(operations), state.shape);
  state.last_launch = streams_.tail(id);
}

void ModelledDriver::do_record(Stream stream, DriverEvent event) {
  engine_.spend(model_.scheduler.fences_ns / 1000);
  enter(DriverCall::event_record, model_.event_record_ns);
  events_[index_of(event)] = streams_.tail(number_of(stream));
  streams_.add_delay(number_of(stream), model_.record_latency_ns);
}

void ModelledDriver::do_stream_wait(Stream stream, DriverEvent event) {
  engine_.spend(model_.scheduler.fences_ns / 1000);
  enter(DriverCall::stream_wait, model_.stream_wait_ns);
  const Mark awaited = unless_reached(events_[index_of(event)]);
  engine_.show(awaited.stream);
  engine_.show(awaited.items);
  streams_.add_wait(number_of(stream), awaited);
}

void ModelledDriver::do_flush(Stream stream) {
  enter(DriverCall::flush, model_.flush_ns);
  streams_.flush(number_of(stream));
}

bool ModelledDriver::answer(Mark mark) {
  const bool complete = streams_.reached(mark);
  engine_.spend(complete ? model_.event_query_complete_ns : model_.event_query_pending_ns);
  return shown<bool>(complete ? 1 : 0);
}

bool ModelledDriver::do_query(DriverEvent event) {
  enter(DriverCall::event_query, 0, false);
  return answer(events_[index_of(event)]);
}

bool ModelledDriver::do_query(Stream stream) {
  enter(DriverCall::stream_query, 0, false);
  return answer(streams_.tail(number_of(stream)));
}

void ModelledDriver::do_wait(DriverEvent event) {
  enter(DriverCall::event_wait, 0, false);
  streams_.await(events_[index_of(event)]);
  engine_.spend(model_.synchronize_ns);
}

void ModelledDriver::do_wait(Stream stream) {
  enter(DriverCall::stream_synchronize, 0, false);
  streams_.await(streams_.tail(number_of(stream)));
  engine_.spend(model_.synchronize_ns);
}

void ModelledDriver::write_state(StateWriter& writer) const {
  writer(streams_, kernels_, allocations_.size(), events_.size(), plans_.size());
  for (const Mark event : events_) writer(unless_reached(event));
  for (const Plan& plan : plans_) writer(plan.shape->successors, unless_reached(plan.last_launch));
}

}  // namespace dagwright::sim
