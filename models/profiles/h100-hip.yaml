format: 1
description: "NVIDIA H100 80GB HBM3 through hip"
basis: measured
source: "dagwright 0.2.0 calibrate, 2027-01-04; HIP 13000; 16 cores of Intel(R) Xeon(R) Processor; 192 micro-benchmarks, with a median spread of 5.9% and residual of 2.2%"
unmeasured: "peer_bandwidth"
launch: 3.377 us
launch_argument: 21 ns
stream_switch: 6 ns
copy: 4.049 us
fill: 3.339 us
event_create: 470 ns
event_record: 338 ns
event_query_pending: 336 ns
event_query_complete: 1.525 us
stream_create: 3.693 us
stream_wait: 396 ns
synchronize: 1.526 us
flush: 0 ns
allocate: 11.901 us
free: 4.713 us
compile: 12930.578 us
load_cached: 87.989 us
batch_launch: 1.568 us
batch_instantiate: 164.069 us
batch_instantiate_node: 1.816 us
batch_instantiate_branched_node: 672 ns
batch_instantiate_crossing: 1.83 us
batch_rewrite_node: 239 ns
batch_replace_node: 1.686 us
batch_branch: 870 ns
batch_branched_node: 5 ns
batch_crossing: 24 ns
locked_percent: 64
launch_latency: 1.171 us
completion_latency: 1.171 us
dispatch: 1.557 us
start_interval: 955 ns
grid_start: 603 ns
block_overhead: 544 ns
shortest_kernel: 577 ns
record_latency: 35 ns
cross_stream_latency: 848 ns
batch_latency: 1.34 us
branched_batch_latency: 2.22 us
batch_start_interval: 244 ns
batch_dispatch: 689 ns
early_dispatch: 814 ns
crossing_latency: 504 ns
fill_latency: 0 ns
copy_latency: 405 ns
device_bandwidth: 2886990000000
host_bandwidth: 58792000000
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
lock: 20 ns
pause: 14 ns
lock_handoff: 126 ns
wake_spinning: 322 ns
wake_sleeping: 7.824 us
wake_call: 1.674 us
thread_start: 31.224 us
per_submit: 14 ns
per_access: 0 ns
per_edge: 27 ns
per_walk_visit: 6 ns
per_list_scan: 0 ns
per_cache_lookup: 9 ns
per_argument_kib: 194 ns
per_retire: 222 ns
per_player_step: 8 ns
native.per_1000_submits: 965 ns
native.per_1000_accesses: 854 ns
native.per_1000_edges: 27 ns
native.per_1000_walk_visits: 131.236 us
native.per_1000_list_scans: 1.381 us
native.per_1000_retires: 58 ns
native.per_1000_bypassed: 46.444 us
native.per_1000_issues: 235.222 us
native.per_1000_batched: 284.615 us
native.per_1000_fences: 96.382 us
native.per_1000_driver_calls: 343.014 us
native.per_1000_lock_moves: 85.737 us
native.per_1000_cold_threads: 0 ns
native.per_1000_cold_starts: 47425.6 us
acpp.per_1000_submits: 267.689 us
acpp.per_1000_accesses: 284.467 us
acpp.per_1000_edges: 74.457 us
acpp.per_1000_walk_visits: 816 ns
acpp.per_1000_list_scans: 12.571 us
acpp.per_1000_retires: 1022.55 us
acpp.per_1000_bypassed: 30 us
acpp.per_1000_issues: 184.516 us
acpp.per_1000_batched: 50 us
acpp.per_1000_fences: 75.448 us
acpp.per_1000_driver_calls: 186.151 us
acpp.per_1000_lock_moves: 556.366 us
acpp.per_1000_cold_threads: 183785.162 us
acpp.per_1000_cold_starts: 88725.178 us
dpcpp.per_1000_submits: 161.927 us
dpcpp.per_1000_accesses: 114.485 us
dpcpp.per_1000_edges: 33.849 us
dpcpp.per_1000_walk_visits: 25.724 us
dpcpp.per_1000_list_scans: 724 ns
dpcpp.per_1000_retires: 1036.421 us
dpcpp.per_1000_bypassed: 14.507 us
dpcpp.per_1000_issues: 6.445 us
dpcpp.per_1000_batched: 50 us
dpcpp.per_1000_fences: 432.546 us
dpcpp.per_1000_driver_calls: 447.252 us
dpcpp.per_1000_lock_moves: 220.991 us
dpcpp.per_1000_cold_threads: 119340.8 us
dpcpp.per_1000_cold_starts: 132403.425 us
