#include "costs.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "thresholds.hpp"

namespace dagwright::scenarios::importing {
namespace {

using Samples = std::vector<Nanoseconds>;

constexpr double ns_per_second = 1e9;
/// Smaller transfers show the latency, and the others the bandwidth.
constexpr std::size_t smallest_large_transfer = std::size_t{256} << 10;

/// Leaves out the samples that are not plain ones, and then that share of the rest from either end.
void set_to_mean(Cost& cost, Samples samples, Nanoseconds longest_ns, std::size_t trimmed_percent = 0) {
  std::erase_if(samples, [&](Nanoseconds sample) { return std::abs(sample) > longest_ns; });
  if (samples.empty()) return;
  std::ranges::sort(samples);
  const auto trimmed = static_cast<std::ptrdiff_t>(samples.size() * trimmed_percent / 100);
  const Nanoseconds sum = std::accumulate(samples.begin() + trimmed, samples.end() - trimmed, Nanoseconds{0});
  cost = {sum / (std::ssize(samples) - 2 * trimmed), samples.size()};
}

/// The mean of the middle half. A median would be no finer than the clock, which may count microseconds.
void set_to_typical(Cost& cost, Samples samples, Nanoseconds longest_ns) {
  set_to_mean(cost, std::move(samples), longest_ns, 25);
}

Cost Costs::* call_cost_of(OperationKind kind) {
  return kind == OperationKind::kernel ? &Costs::launch
         : kind == OperationKind::copy ? &Costs::copy
                                       : &Costs::fill;
}

Cost Costs::* bandwidth_of(const TracedOperation& transfer) {
  if (transfer.from != MemoryKind::device || transfer.to != MemoryKind::device) return &Costs::host_bandwidth;
  return transfer.between_devices ? &Costs::peer_bandwidth : &Costs::device_bandwidth;
}

Nanoseconds latency_ns(const Costs& costs, const TracedOperation& transfer) {
  return transfer.kind == OperationKind::copy ? costs.copy_latency.value : 0;
}

void measure_calls(const Timeline& timeline, Costs& costs) {
  std::map<OperationKind, Samples> submissions;
  for (const TimedCommand& command : timeline.commands) {
    if (command.has_own_call() && !blocks_its_caller(command))
      submissions[command.traced->kind].push_back(command.call->on_host.length_ns());
  }
  for (const auto& [kind, samples] : submissions)
    set_to_typical(costs.*call_cost_of(kind), samples, longest_plain_call_ns);
  std::map<CallKind, Samples> calls;
  for (const TracedCall& call : timeline.trace.calls) calls[call.kind].push_back(call.on_host.length_ns());
  set_to_typical(costs.event_record, calls[CallKind::event_record], longest_plain_call_ns);
  set_to_mean(costs.event_query, calls[CallKind::query], longest_plain_call_ns);
  set_to_typical(costs.stream_wait, calls[CallKind::stream_wait], longest_plain_call_ns);
}

/// A replay makes a call for each node of a graph, and must not fall behind the device by doing so.
void keep_pace_with_graphs(const Timeline& timeline, Costs& costs) {
  Samples beats_ns;
  std::int64_t edges = 0;
  std::map<const TracedCall*, Nanoseconds> last_end_of_call;
  for (const TimedCommand& command : timeline.commands) {
    if (command.has_own_call() || (command.call == nullptr && !command.before_recording)) continue;
    const auto [last, is_first] = last_end_of_call.try_emplace(command.call, command.on_device.end_ns);
    if (is_first) continue;
    beats_ns.push_back(std::max<Nanoseconds>(0, command.on_device.end_ns - last->second));
    last->second += beats_ns.back();
    edges += std::ssize(command.after);
  }
  constexpr std::size_t fewest_that_matter = 16;
  if (beats_ns.size() < fewest_that_matter) return;
  const Nanoseconds total_ns = std::accumulate(beats_ns.begin(), beats_ns.end(), Nanoseconds{0});
  // Half is left for the runtime, and for stretches that are quicker than the mean.
  const Nanoseconds most_ns = total_ns / (std::ssize(beats_ns) + 2 * edges) / 2;
  for (Cost* const cost :
       {&costs.launch, &costs.copy, &costs.fill, &costs.event_record, &costs.stream_wait}) {
    if (cost->value > most_ns) *cost = {most_ns, cost->samples, true};
  }
}

/// An idle stream shows how long a command takes to arrive, and a busy one the gap between commands.
void measure_starts(const Timeline& timeline, Costs& costs) {
  const auto free_ns = [&](const TimedCommand& command) {
    return command.predecessor ? timeline.commands[*command.predecessor].on_device.end_ns : INT64_MIN;
  };
  Samples arrivals_ns;
  for (const TimedCommand& command : timeline.commands) {
    if (!command.has_own_call() || !command.after.empty() || blocks_its_caller(command)) continue;
    if (free_ns(command) > command.call->on_host.begin_ns) continue;
    arrivals_ns.push_back(command.on_device.begin_ns - command.call->on_host.end_ns);
  }
  set_to_typical(costs.launch_latency, arrivals_ns, longest_plain_latency_ns);

  const Nanoseconds arrival_ns = std::max<Nanoseconds>(0, costs.launch_latency.value) + clock_skew_ns;
  Samples gaps_ns;
  for (const TimedCommand& command : timeline.commands) {
    const Nanoseconds sent_ns =
        command.has_own_call() ? command.call->on_host.end_ns : command.submitted.time_ns;
    if (!command.after.empty() || sent_ns + arrival_ns >= free_ns(command)) continue;
    gaps_ns.push_back(command.on_device.begin_ns - free_ns(command));
  }
  set_to_mean(costs.dispatch, gaps_ns, longest_plain_gap_ns);
  if (costs.launch_latency.samples != 0) costs.launch_latency.value -= costs.dispatch.value;
}

void measure_returns(const Timeline& timeline, std::span<const HostWait> waits, Costs& costs) {
  Samples idle_ns;
  Samples returns_ns;
  for (const HostWait& wait : waits) {
    if (wait.kind != HostWait::Kind::synchronise) continue;
    Nanoseconds done_ns = wait.on_host.begin_ns;
    for (const CommandIndex command : wait.awaited)
      done_ns = std::max(done_ns, timeline.commands[command].on_device.end_ns);
    (done_ns == wait.on_host.begin_ns ? idle_ns : returns_ns).push_back(wait.on_host.end_ns - done_ns);
  }
  set_to_typical(costs.synchronize, idle_ns, longest_plain_call_ns);
  set_to_typical(costs.completion_latency, returns_ns, longest_plain_latency_ns);
  if (costs.completion_latency.samples != 0) costs.completion_latency.value -= costs.synchronize.value;
}

/// An offset between the clocks adds to one latency what it takes from the other, so their sum is kept.
void balance_latencies(Costs& costs) {
  Nanoseconds& there_ns = costs.launch_latency.value;
  Nanoseconds& back_ns = costs.completion_latency.value;
  const Nanoseconds both_ns = std::max<Nanoseconds>(0, there_ns + back_ns);
  there_ns = std::clamp<Nanoseconds>(there_ns, 0, both_ns);
  back_ns = both_ns - there_ns;
}

/// Transfers that overlap share their link, so a bandwidth is the bytes over the time that the link was busy.
void measure_bandwidth(const Timeline& timeline, Cost Costs::* bandwidth, Costs& costs) {
  std::vector<const TracedOperation*> large;
  for (const TracedOperation& transfer : timeline.trace.operations) {
    if (transfer.bytes >= smallest_large_transfer && bandwidth_of(transfer) == bandwidth)
      large.push_back(&transfer);
  }
  std::ranges::sort(large, [](const auto* one, const auto* other) {
    return one->on_device.begin_ns < other->on_device.begin_ns;
  });
  std::map<std::pair<std::int64_t, bool>, Nanoseconds> link_free_ns;
  double bytes = 0;
  Nanoseconds busy_ns = 0;
  for (const TracedOperation* const transfer : large) {
    const auto [begin_ns, end_ns] = transfer->on_device;
    Nanoseconds& free_ns =
        link_free_ns.try_emplace({transfer->stream.device, transfer->to == MemoryKind::device}, begin_ns)
            .first->second;
    const Nanoseconds taken_ns = std::max<Nanoseconds>(0, end_ns - std::max(begin_ns, free_ns));
    busy_ns += taken_ns - std::min(latency_ns(costs, *transfer), taken_ns / 2);
    bytes += static_cast<double>(*transfer->bytes);
    free_ns = std::max(free_ns, end_ns);
  }
  if (busy_ns == 0) return;
  const double per_second = std::clamp(ns_per_second * bytes / static_cast<double>(busy_ns), 1e6, 1e14);
  costs.*bandwidth = {std::llround(per_second), large.size()};
}

void measure_transfers(const Timeline& timeline, Costs& costs) {
  Samples small_ns;
  for (const TracedOperation& copy : timeline.trace.operations) {
    if (copy.kind == OperationKind::copy && copy.bytes && *copy.bytes < smallest_large_transfer)
      small_ns.push_back(copy.on_device.length_ns());
  }
  set_to_typical(costs.copy_latency, small_ns, longest_plain_latency_ns);
  for (const auto bandwidth : {&Costs::device_bandwidth, &Costs::host_bandwidth, &Costs::peer_bandwidth})
    measure_bandwidth(timeline, bandwidth, costs);
}

/// Whatever the trace shows to have fitted must fit in the model.
void measure_capacities(const Timeline& timeline, Costs& costs) {
  const auto raise = [](Cost& cost, std::size_t seen, std::size_t limit) {
    const auto value = static_cast<std::int64_t>(std::min(seen, limit));
    if (value > cost.value) cost = {value, 1};
  };
  costs.has_several_threads = timeline.threads.size() > 1;
  raise(costs.host_cores, timeline.threads.size(), 4096);
  std::vector<std::size_t> streams_of_device(timeline.devices);
  for (const Timeline::Stream& stream : timeline.streams)
    raise(costs.hardware_queues, ++streams_of_device[stream.device], 1024);
  for (const TimedCommand& command : timeline.commands)
    raise(costs.queue_depth, timeline.backlog_of(command.stream, command.submitted.just_after()), 1'000'000);
}

}  // namespace

Nanoseconds Costs::call_ns(OperationKind kind) const { return (this->*call_cost_of(kind)).value; }

std::size_t Costs::bytes_of(const TracedOperation& transfer) const {
  constexpr double most_bytes = 1e12;
  const auto moving_ns = static_cast<double>(transfer.on_device.length_ns() - latency_ns(*this, transfer));
  const double bytes =
      transfer.bytes ? static_cast<double>(*transfer.bytes)
                     : moving_ns * static_cast<double>((this->*bandwidth_of(transfer)).value) / ns_per_second;
  return static_cast<std::size_t>(std::clamp(bytes, 1.0, most_bytes));
}

Nanoseconds Costs::transfer_ns(const TracedOperation& transfer) const {
  return latency_ns(*this, transfer) +
         std::llround(ns_per_second * static_cast<double>(bytes_of(transfer)) /
                      static_cast<double>((this->*bandwidth_of(transfer)).value));
}

Costs measure_costs(const Timeline& timeline, std::span<const HostWait> waits) {
  Costs costs;
  for (const TimedCommand& command : timeline.commands) {
    if (command.traced->kind == OperationKind::kernel)
      costs.block_overhead.value =
          std::clamp<Nanoseconds>(command.on_device.length_ns() - 1, 0, costs.block_overhead.value);
  }
  measure_calls(timeline, costs);
  keep_pace_with_graphs(timeline, costs);
  measure_starts(timeline, costs);
  measure_returns(timeline, waits, costs);
  balance_latencies(costs);
  measure_transfers(timeline, costs);
  measure_capacities(timeline, costs);
  return costs;
}

}  // namespace dagwright::scenarios::importing
