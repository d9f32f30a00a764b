#include "timed_executor.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "dagwright/seams/host_memory.hpp"

namespace dagwright::sim {
namespace {

constexpr std::int64_t arrival = UINT32_MAX;

std::uint64_t payload_of(std::uint32_t job, std::int64_t news) {
  return static_cast<std::uint64_t>(news) << 32 | job;
}

template <class Transfer>
Transfer cut_to(std::size_t bytes, Transfer transfer) {
  transfer.bytes = std::min(transfer.bytes, bytes);
  return transfer;
}

}  // namespace

TimedExecutor::TimedExecutor(TimedEngine& engine, Observer* observer, std::uint32_t devices,
                             std::size_t carried_bytes)
    : engine_(engine),
      model_(engine.model()),
      observer_(observer),
      carried_bytes_(carried_bytes),
      devices_(devices) {
  for (Device& device : devices_) device.free_slots = model_.device_slots;
}

void TimedExecutor::begin(Streams& streams, Running operation) {
  streams_ = &streams;
  if (free_jobs_.empty()) {
    free_jobs_.push_back(static_cast<std::uint32_t>(jobs_.size()));
    jobs_.emplace_back();
  }
  const std::uint32_t job = free_jobs_.back();
  free_jobs_.pop_back();
  jobs_[job] = {operation};
  const DeviceOperation& work = streams.operation(operation);
  const Nanoseconds seen_ns =
      std::max({engine_.now() + work.delay_ns, work.visible_at_ns, streams.released_at_ns(operation.stream)});
  const auto* const launch = std::get_if<Launch>(&work.operation);
  const Nanoseconds grid_ns =
      launch != nullptr ? model_.grid_start_ns * blocks_of(*launch, model_) / model_.device_slots : 0;
  engine_.set_alarm(seen_ns + work.dispatch_ns + grid_ns, *this, payload_of(job, arrival));
}

void TimedExecutor::ring(std::uint64_t payload) {
  const auto job = static_cast<std::uint32_t>(payload);
  const auto news = static_cast<std::int64_t>(payload >> 32);
  if (news == arrival) {
    arrive(job);
    return;
  }
  Device& device = device_of(jobs_[job]);
  device.free_slots += news;
  jobs_[job].blocks_unfinished -= news;
  if (jobs_[job].blocks_unfinished == 0) finish(job);
  grant_slots(device);
}

void TimedExecutor::arrive(std::uint32_t job) {
  Job& state = jobs_[job];
  const DeviceOperation& work = streams_->operation(state.operation);
  if (const auto* const copy = std::get_if<Copy>(&work.operation)) {
    transfer(job, work.route, copy->bytes, model_.copy_latency_ns);
  } else if (const auto* const fill = std::get_if<Fill>(&work.operation)) {
    transfer(job, Route::within_device, fill->bytes, model_.fill_latency_ns);
  } else {
    Device& device = device_of(state);
    if (!std::exchange(state.has_turn, true)) {
      const Nanoseconds turn_ns = std::max(engine_.now(), device.next_start_ns);
      device.next_start_ns =
          turn_ns + (work.is_batched ? model_.batch_start_interval_ns : model_.start_interval_ns);
      if (turn_ns > engine_.now()) return engine_.set_alarm(turn_ns, *this, payload_of(job, arrival));
    }
    state.blocks_unfinished = state.blocks_waiting = blocks_of(std::get<Launch>(work.operation), model_);
    device.waiting[index_of(streams_->priority(state.operation.stream))].push_back(job);
    ++device.jobs_waiting;
    grant_slots(device);
  }
}

void TimedExecutor::transfer(std::uint32_t job, Route route, std::size_t bytes, Nanoseconds latency_ns) {
  std::int64_t bandwidth = model_.host_bandwidth;
  if (route == Route::within_device) bandwidth = model_.device_bandwidth;
  if (route == Route::between_devices) bandwidth = model_.peer_bandwidth;
  Nanoseconds& link_free_at_ns = device_of(jobs_[job]).link_free_at_ns[index_of(route)];
  const Nanoseconds start_ns = std::max(engine_.now(), link_free_at_ns);
  link_free_at_ns =
      start_ns + std::llround(1e9 * static_cast<double>(bytes) / static_cast<double>(bandwidth));
  start(jobs_[job], start_ns);
  engine_.set_alarm(link_free_at_ns + latency_ns, *this, payload_of(job, 0));
}

void TimedExecutor::grant_slots(Device& device) {
  for (auto queue = device.waiting.rbegin(); device.jobs_waiting != 0 && queue != device.waiting.rend();
       ++queue) {
    while (!queue->empty() && device.free_slots > 0) {
      Job& job = jobs_[queue->front()];
      const std::int64_t blocks = std::min(job.blocks_waiting, device.free_slots);
      device.free_slots -= blocks;
      job.blocks_waiting -= blocks;
      if (!job.started) start(job, engine_.now());
      const Nanoseconds time_ns = std::get<Launch>(streams_->operation(job.operation).operation).cost.time_ns;
      engine_.set_alarm(
          engine_.now() + std::max(model_.shortest_kernel_ns, time_ns + model_.block_overhead_ns), *this,
          payload_of(queue->front(), blocks));
      if (job.blocks_waiting != 0) continue;
      queue->pop_front();
      --device.jobs_waiting;
    }
  }
}

void TimedExecutor::start(Job& job, Nanoseconds time_ns) {
  job.started = true;
  if (!first_start_ns_) first_start_ns_ = time_ns;
  if (observer_ != nullptr) observer_->started(streams_->operation(job.operation).command);
}

void TimedExecutor::finish(std::uint32_t job) {
  const Running running = jobs_[job].operation;
  const DeviceOperation& work = streams_->operation(running);
  if (const auto* const launch = std::get_if<Launch>(&work.operation)) {
    if (work.kernel->host) work.kernel->host(launch->shape, launch->arguments);
  } else if (const auto* const copy = std::get_if<Copy>(&work.operation)) {
    execute_on_host(cut_to(carried_bytes_, *copy));
  } else {
    execute_on_host(cut_to(carried_bytes_, std::get<Fill>(work.operation)));
  }
  last_end_ns_ = engine_.now();
  if (observer_ != nullptr) observer_->finished(work.command);
  free_jobs_.push_back(job);
  streams_->finish(running);
}

}  // namespace dagwright::sim
