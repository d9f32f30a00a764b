#include "model_keys.hpp"

#include <fmt/format.h>

#include <array>
#include <vector>

namespace dagwright {
namespace {

constexpr std::int64_t most_bytes_a_second = 100'000'000'000'000;

using M = CostModel;

constexpr bool on_device = true;

std::vector<ModelKey> common_keys() {
  return {
      {"launch", TimeKey{&M::launch_ns}, "Host time to launch a kernel"},
      {"launch_argument", TimeKey{&M::launch_argument_ns}, "Host time for each argument of a launch"},
      {"stream_switch", TimeKey{&M::stream_switch_ns},
       "Host time to add work to another stream than the last"},
      {"copy", TimeKey{&M::copy_ns}, "Host time to enqueue a copy"},
      {"fill", TimeKey{&M::fill_ns}, "Host time to enqueue a fill"},
      {"event_create", TimeKey{&M::event_create_ns}, "Host time to create an event"},
      {"event_record", TimeKey{&M::event_record_ns}, "Host time to record an event"},
      {"event_query_pending", TimeKey{&M::event_query_pending_ns}, "Host time to query pending work"},
      {"event_query_complete", TimeKey{&M::event_query_complete_ns}, "Host time to query complete work"},
      {"stream_create", TimeKey{&M::stream_create_ns}, "Host time to create a stream"},
      {"stream_wait", TimeKey{&M::stream_wait_ns}, "Host time to make a stream wait for an event"},
      {"synchronize", TimeKey{&M::synchronize_ns}, "Host time of a wait, beside the waiting"},
      {"flush", TimeKey{&M::flush_ns}, "Host time to flush a stream"},
      {"allocate", TimeKey{&M::allocate_ns}, "Host time to allocate"},
      {"free", TimeKey{&M::free_ns}, "Host time to free"},
      {"compile", TimeKey{&M::compile_ns}, "Host time to compile a kernel that gives none"},
      {"load_cached", TimeKey{&M::load_cached_ns}, "Host time to load a kernel from the cache on disk"},
      {"batch_launch", TimeKey{&M::batch_launch_ns}, "Host time to launch a batch, beside its nodes"},
      {"batch_instantiate", TimeKey{&M::batch_instantiate_ns},
       "Host time to instantiate a batch, beside its nodes"},
      {"batch_instantiate_node", TimeKey{&M::batch_instantiate_node_ns},
       "Host time to instantiate one node of a batch"},
      {"batch_instantiate_branched_node", TimeKey{&M::batch_instantiate_branched_node_ns},
       "The same, added in a batch that is not a chain"},
      {"batch_instantiate_crossing", TimeKey{&M::batch_instantiate_crossing_ns},
       "Host time to instantiate an edge between two branches"},
      {"batch_rewrite_node", TimeKey{&M::batch_rewrite_node_ns}, "Host time to give a node new arguments"},
      {"batch_replace_node", TimeKey{&M::batch_replace_node_ns}, "Host time to give a node another function"},
      {"batch_branch", TimeKey{&M::batch_branch_ns}, "Host time for each root of a batch after the first"},
      {"batch_branched_node", TimeKey{&M::batch_branched_node_ns},
       "Host time for each node of a batch that is not a chain"},
      {"batch_crossing", TimeKey{&M::batch_crossing_ns},
       "Host time for each edge between two branches of a batch"},
      {"locked_percent", NumberKey{&M::locked_percent, 0, 100},
       "Part of a call that adds work spent under the driver's lock"},
      {"launch_latency", TimeKey{&M::launch_latency_ns, on_device},
       "From the end of a call until the device sees the work"},
      {"completion_latency", TimeKey{&M::completion_latency_ns, on_device},
       "From the end of work until the host sees it"},
      {"dispatch", TimeKey{&M::dispatch_ns, on_device},
       "Device time before each operation of a stream starts"},
      {"start_interval", TimeKey{&M::start_interval_ns, on_device},
       "Least time between two kernels' starts, on all streams"},
      {"grid_start", TimeKey{&M::grid_start_ns, on_device},
       "Device time to start a grid that fills the device"},
      {"block_overhead", TimeKey{&M::block_overhead_ns, on_device},
       "How much longer than its time a block holds its slot"},
      {"shortest_kernel", TimeKey{&M::shortest_kernel_ns, on_device},
       "Least time that a block holds its slot"},
      {"record_latency", TimeKey{&M::record_latency_ns, on_device}, "Device time to pass an event"},
      {"cross_stream_latency", TimeKey{&M::cross_stream_latency_ns, on_device},
       "From the end of work until a stream that waits for it goes on"},
      {"batch_latency", TimeKey{&M::batch_latency_ns, on_device}, "Device time before a batch starts"},
      {"branched_batch_latency", TimeKey{&M::branched_batch_latency_ns, on_device},
       "The same, added for a batch that is not a chain"},
      {"batch_start_interval", TimeKey{&M::batch_start_interval_ns, on_device},
       "Least time between the starts of two kernels of batches"},
      {"batch_dispatch", TimeKey{&M::batch_dispatch_ns, on_device},
       "Device time before each node of a batch starts"},
      {"early_dispatch", TimeKey{&M::early_dispatch_ns, on_device},
       "The same, where the grids are small enough to launch early"},
      {"crossing_latency", TimeKey{&M::crossing_latency_ns, on_device},
       "Added before a node that follows another branch"},
      {"fill_latency", TimeKey{&M::fill_latency_ns, on_device}, "Device time of a fill, beside its bytes"},
      {"copy_latency", TimeKey{&M::copy_latency_ns, on_device}, "Device time of a copy, beside its bytes"},
      {"device_bandwidth", NumberKey{&M::device_bandwidth, 1000, most_bytes_a_second},
       "Bytes a second for fills and copies within a device"},
      {"host_bandwidth", NumberKey{&M::host_bandwidth, 1000, most_bytes_a_second},
       "Bytes a second each way between host and device"},
      {"peer_bandwidth", NumberKey{&M::peer_bandwidth, 1000, most_bytes_a_second},
       "Bytes a second between devices"},
      {"device_slots", NumberKey{&M::device_slots, 1, 1'000'000}, "Blocks that a device runs at once"},
      {"hardware_queues", NumberKey{&M::hardware_queues, 1, 1024},
       "Hardware queues that a device's streams share"},
      {"queue_depth", NumberKey{&M::queue_depth, 1, 1'000'000},
       "Items that a stream takes before a call blocks"},
      {"batches", SwitchKey{&M::batches}, "The driver can launch batches"},
      {"needs_flush", SwitchKey{&M::needs_flush}, "Nothing starts until its stream is flushed"},
      {"flushes_itself", SwitchKey{&M::flushes_itself},
       "Yet it does start, which runs count on and proofs do not"},
      {"pageable_copy_blocks", SwitchKey{&M::pageable_copy_blocks}, "A pageable copy blocks its caller"},
      {"free_synchronizes", SwitchKey{&M::free_synchronizes}, "Freeing memory waits for the device"},
      {"first_launch_synchronizes", SwitchKey{&M::first_launch_synchronizes},
       "A kernel's first launch waits for the device"},
      {"reaches_pinned", SwitchKey{&M::reaches_pinned}, "Kernels can use pinned memory"},
      {"kernels_cached", SwitchKey{&M::kernels_cached}, "Every kernel is in the cache on disk"},
      {"host_cores", NumberKey{&M::host_cores, 1, 4096}, "Cores for host tasks and work"},
      {"lock", TimeKey{&M::lock_ns}, "Taking and dropping a free lock"},
      {"pause", TimeKey{&M::pause_ns}, "One pause of a thread that backs off from a taken lock"},
      {"lock_handoff", TimeKey{&M::lock_handoff_ns}, "Extra time to take a contended lock"},
      {"wake_spinning", TimeKey{&M::wake_spinning_ns}, "Waking a thread that has only just blocked"},
      {"wake_yielding", TimeKey{&M::wake_yielding_ns}, "Added once it has begun to yield its core"},
      {"wake_sleeping", TimeKey{&M::wake_sleeping_ns}, "Waking a thread that has gone to sleep"},
      {"wake_call", TimeKey{&M::wake_call_ns}, "What that costs the thread that wakes it"},
      {"thread_start", TimeKey{&M::thread_start_ns}, "Starting a thread, for both parent and child"},
      {"per_submit", TimeKey{&M::per_submit_ns}, "Runtime work: one submission"},
      {"per_access", TimeKey{&M::per_access_ns}, "Runtime work: one buffer access"},
      {"per_edge", TimeKey{&M::per_edge_ns}, "Runtime work: one dependency"},
      {"per_walk_visit", TimeKey{&M::per_walk_visit_ns}, "Runtime work: visiting one node"},
      {"per_list_scan", TimeKey{&M::per_list_scan_ns}, "Runtime work: scanning one list entry"},
      {"per_cache_lookup", TimeKey{&M::per_cache_lookup_ns}, "Runtime work: one kernel look-up"},
      {"per_argument_kib", TimeKey{&M::per_argument_kib_ns}, "Runtime work: 1 KiB of arguments"},
      {"per_retire", TimeKey{&M::per_retire_ns}, "Runtime work: retiring one node"},
      {"per_player_step", TimeKey{&M::per_player_step_ns}, "One step of a scenario"},
  };
}

std::vector<ModelKey> all_keys() {
  using S = SchedulerCosts;
  struct Kind {
    const char* name;
    Nanoseconds S::* member;
    const char* meaning;
  };
  constexpr auto kinds = std::to_array<Kind>({
      {"submits", &S::submits_ns, "submissions"},
      {"accesses", &S::accesses_ns, "buffer accesses"},
      {"edges", &S::edges_ns, "dependencies"},
      {"walk_visits", &S::walk_visits_ns, "visits of a node"},
      {"list_scans", &S::list_scans_ns, "scans of a list entry"},
      {"retires", &S::retires_ns, "retired nodes"},
      {"bypassed", &S::bypassed_ns, "commands that bypass the graph"},
      {"issues", &S::issues_ns, "operations handed to the driver singly"},
      {"batched", &S::batched_ns, "operations put into batches"},
      {"fences", &S::fences_ns, "events recorded or made to be waited for"},
      {"driver_calls", &S::driver_calls_ns, "returns from a real driver, to cold caches"},
      {"lock_moves", &S::lock_moves_ns, "locks taken after another thread"},
      {"cold_threads", &S::cold_threads_ns, "threads of the runtime that issue for the first time"},
      {"cold_starts", &S::cold_starts_ns, "first submissions to a new runtime"},
  });
  std::vector<ModelKey> keys = common_keys();
  for (std::size_t scheduler = 0; scheduler < priced_schedulers.size(); ++scheduler) {
    for (const Kind& kind : kinds) {
      keys.push_back({fmt::format("{}.per_1000_{}", priced_schedulers.at(scheduler), kind.name),
                      SchedulerKey{scheduler, kind.member},
                      fmt::format("Added under this scheduler, for 1,000 {}", kind.meaning)});
    }
  }
  return keys;
}

}  // namespace

std::span<const ModelKey> model_keys() {
  static const std::vector<ModelKey> keys = all_keys();
  return keys;
}

}  // namespace dagwright
