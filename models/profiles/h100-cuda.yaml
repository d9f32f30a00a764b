format: 1
description: "NVIDIA H100 80GB HBM3 through cuda"
basis: measured
source: "dagwright 0.2.0 calibrate, 2027-01-04; CUDA 13000; 16 cores of Intel(R) Xeon(R) Processor; 192 micro-benchmarks, with a median spread of 3.1% and residual of 2.0%"
unmeasured: "peer_bandwidth"
launch: 3.161 us
launch_argument: 17 ns
stream_switch: 26 ns
copy: 3.525 us
fill: 3.049 us
event_create: 191 ns
event_record: 196 ns
event_query_pending: 162 ns
event_query_complete: 1.329 us
stream_create: 3.036 us
stream_wait: 179 ns
synchronize: 1.346 us
flush: 39 ns
allocate: 11.383 us
free: 4.405 us
compile: 12277.21 us
load_cached: 72.471 us
batch_launch: 1.411 us
batch_instantiate: 117.488 us
batch_instantiate_node: 2.815 us
batch_instantiate_branched_node: 156 ns
batch_instantiate_crossing: 2.983 us
batch_rewrite_node: 225 ns
batch_replace_node: 1.567 us
batch_branch: 734 ns
batch_branched_node: 8 ns
batch_crossing: 24 ns
locked_percent: 60
launch_latency: 1.124 us
completion_latency: 1.124 us
dispatch: 1.651 us
start_interval: 955 ns
grid_start: 679 ns
block_overhead: 517 ns
shortest_kernel: 681 ns
record_latency: 114 ns
cross_stream_latency: 997 ns
batch_latency: 1.551 us
branched_batch_latency: 2.518 us
batch_start_interval: 166 ns
batch_dispatch: 578 ns
early_dispatch: 264 ns
crossing_latency: 627 ns
fill_latency: 0 ns
copy_latency: 330 ns
device_bandwidth: 3447073000000
host_bandwidth: 59636000000
peer_bandwidth: 350000000000
device_slots: 1056
hardware_queues: 8
queue_depth: 1022
batches: true
needs_flush: false
flushes_itself: false
pageable_copy_blocks: true
free_synchronizes: true
first_launch_synchronizes: false
reaches_pinned: true
kernels_cached: false
host_cores: 16
lock: 19 ns
pause: 14 ns
lock_handoff: 299 ns
wake_spinning: 292 ns
wake_sleeping: 7.315 us
wake_call: 1.577 us
thread_start: 30.44 us
per_submit: 43 ns
per_access: 32 ns
per_edge: 6 ns
per_walk_visit: 6 ns
per_list_scan: 0 ns
per_cache_lookup: 17 ns
per_argument_kib: 838 ns
per_retire: 43 ns
per_player_step: 8 ns
native.per_1000_submits: 122.621 us
native.per_1000_accesses: 468 ns
native.per_1000_edges: 986 ns
native.per_1000_walk_visits: 103.459 us
native.per_1000_list_scans: 14.506 us
native.per_1000_retires: 968 ns
native.per_1000_bypassed: 104.865 us
native.per_1000_issues: 0 ns
native.per_1000_batched: 339.453 us
native.per_1000_fences: 63.134 us
native.per_1000_driver_calls: 368.236 us
native.per_1000_lock_moves: 230.66 us
native.per_1000_cold_threads: 72156.786 us
native.per_1000_cold_starts: 43591.21 us
acpp.per_1000_submits: 577.246 us
acpp.per_1000_accesses: 839.696 us
acpp.per_1000_edges: 62.188 us
acpp.per_1000_walk_visits: 378 ns
acpp.per_1000_list_scans: 3.202 us
acpp.per_1000_retires: 704.549 us
acpp.per_1000_bypassed: 30 us
acpp.per_1000_issues: 80.728 us
acpp.per_1000_batched: 50 us
acpp.per_1000_fences: 135.044 us
acpp.per_1000_driver_calls: 53.853 us
acpp.per_1000_lock_moves: 414.681 us
acpp.per_1000_cold_threads: 200015.251 us
acpp.per_1000_cold_starts: 0 ns
dpcpp.per_1000_submits: 971 ns
dpcpp.per_1000_accesses: 145.642 us
dpcpp.per_1000_edges: 23.368 us
dpcpp.per_1000_walk_visits: 24.831 us
dpcpp.per_1000_list_scans: 0 ns
dpcpp.per_1000_retires: 1209.474 us
dpcpp.per_1000_bypassed: 0 ns
dpcpp.per_1000_issues: 97.597 us
dpcpp.per_1000_batched: 50 us
dpcpp.per_1000_fences: 429.089 us
dpcpp.per_1000_driver_calls: 375.02 us
dpcpp.per_1000_lock_moves: 254.687 us
dpcpp.per_1000_cold_threads: 106654.063 us
dpcpp.per_1000_cold_starts: 97905.333 us
