#include "model_keys.hpp"

#include <array>

namespace dagwright {
namespace {

constexpr std::int64_t most_bytes_a_second = 100'000'000'000'000;

using M = CostModel;

constexpr auto keys = std::to_array<ModelKey>({
    {"launch", TimeKey{&M::launch_ns}, "Host time to launch a kernel"},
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
    {"batch_instantiate_node", TimeKey{&M::batch_instantiate_node_ns},
     "Host time to instantiate one node of a batch"},
    {"batch_rewrite_node", TimeKey{&M::batch_rewrite_node_ns}, "Host time to give a node new arguments"},
    {"batch_replace_node", TimeKey{&M::batch_replace_node_ns}, "Host time to give a node another function"},
    {"locked_percent", NumberKey{&M::locked_percent, 0, 100},
     "Part of a call that adds work spent under the driver's lock"},
    {"launch_latency", TimeKey{&M::launch_latency_ns},
     "From the end of a call until the device sees the work"},
    {"completion_latency", TimeKey{&M::completion_latency_ns}, "From the end of work until the host sees it"},
    {"dispatch", TimeKey{&M::dispatch_ns}, "Device time before each operation starts"},
    {"copy_latency", TimeKey{&M::copy_latency_ns}, "Device time of a copy, beside its bytes"},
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
    {"pageable_copy_blocks", SwitchKey{&M::pageable_copy_blocks}, "A pageable copy blocks its caller"},
    {"free_synchronizes", SwitchKey{&M::free_synchronizes}, "Freeing memory waits for the device"},
    {"first_launch_synchronizes", SwitchKey{&M::first_launch_synchronizes},
     "A kernel's first launch waits for the device"},
    {"reaches_pinned", SwitchKey{&M::reaches_pinned}, "Kernels can use pinned memory"},
    {"kernels_cached", SwitchKey{&M::kernels_cached}, "Every kernel is in the cache on disk"},
    {"host_cores", NumberKey{&M::host_cores, 1, 4096}, "Cores for host tasks and work"},
    {"lock", TimeKey{&M::lock_ns}, "Taking and dropping a free lock"},
    {"lock_handoff", TimeKey{&M::lock_handoff_ns}, "Extra time to take a contended lock"},
    {"wake_spinning", TimeKey{&M::wake_spinning_ns}, "Waking a thread that has only just blocked"},
    {"wake_sleeping", TimeKey{&M::wake_sleeping_ns}, "Waking a thread that has gone to sleep"},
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
});

}  // namespace

std::span<const ModelKey> model_keys() { return keys; }

}  // namespace dagwright
