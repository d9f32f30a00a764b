format: 1
description: "NVIDIA H100 80GB HBM3 through opencl"
basis: measured
source: "dagwright 0.2.0 calibrate, 2027-01-04; OpenCL driver 580.178.04; 16 cores of Intel(R) Xeon(R) Processor; 159 micro-benchmarks, with a median spread of 6.3% and residual of 2.7%"
unmeasured: "peer_bandwidth"
launch: 2.343 us
launch_argument: 563 ns
stream_switch: 198 ns
copy: 7.058 us
fill: 6.369 us
event_create: 0 ns
event_record: 1.748 us
event_query_pending: 168 ns
event_query_complete: 411 ns
stream_create: 5.174 us
stream_wait: 873 ns
synchronize: 258 ns
flush: 957 ns
allocate: 791.968 us
free: 300.8 us
compile: 54700.833 us
load_cached: 527.114 us
batch_launch: 0 ns
batch_instantiate: 0 ns
batch_instantiate_node: 0 ns
batch_instantiate_branched_node: 0 ns
batch_instantiate_crossing: 0 ns
batch_rewrite_node: 0 ns
batch_replace_node: 0 ns
batch_branch: 0 ns
batch_branched_node: 0 ns
batch_crossing: 0 ns
locked_percent: 100
launch_latency: 1.728 us
completion_latency: 1.728 us
dispatch: 1.52 us
start_interval: 983 ns
grid_start: 647 ns
block_overhead: 617 ns
shortest_kernel: 667 ns
record_latency: 1.232 us
cross_stream_latency: 2.662 us
batch_latency: 0 ns
branched_batch_latency: 0 ns
batch_start_interval: 0 ns
batch_dispatch: 0 ns
early_dispatch: 0 ns
crossing_latency: 0 ns
fill_latency: 501 ns
copy_latency: 3.015 us
device_bandwidth: 1613437000000
host_bandwidth: 7536000000
peer_bandwidth: 350000000000
device_slots: 1056
hardware_queues: 8
queue_depth: 1022
batches: false
needs_flush: true
flushes_itself: true
pageable_copy_blocks: true
free_synchronizes: true
first_launch_synchronizes: false
reaches_pinned: false
kernels_cached: false
host_cores: 16
lock: 20 ns
pause: 14 ns
lock_handoff: 245 ns
wake_spinning: 295 ns
wake_sleeping: 9.092 us
wake_call: 1.597 us
thread_start: 32.455 us
per_submit: 220 ns
per_access: 23 ns
per_edge: 5 ns
per_walk_visit: 6 ns
per_list_scan: 0 ns
per_cache_lookup: 1 ns
per_argument_kib: 601 ns
per_retire: 15 ns
per_player_step: 9 ns
native.per_1000_submits: 302 ns
native.per_1000_accesses: 112 ns
native.per_1000_edges: 432 ns
native.per_1000_walk_visits: 132.127 us
native.per_1000_list_scans: 4.643 us
native.per_1000_retires: 707 ns
native.per_1000_bypassed: 63.725 us
native.per_1000_issues: 0 ns
native.per_1000_batched: 50 us
native.per_1000_fences: 92.508 us
native.per_1000_driver_calls: 262.771 us
native.per_1000_lock_moves: 43.698 us
native.per_1000_cold_threads: 322642.888 us
native.per_1000_cold_starts: 46391.003 us
acpp.per_1000_submits: 325.161 us
acpp.per_1000_accesses: 172.193 us
acpp.per_1000_edges: 160.973 us
acpp.per_1000_walk_visits: 217 ns
acpp.per_1000_list_scans: 10.942 us
acpp.per_1000_retires: 1458.823 us
acpp.per_1000_bypassed: 30 us
acpp.per_1000_issues: 65.334 us
acpp.per_1000_batched: 50 us
acpp.per_1000_fences: 145.775 us
acpp.per_1000_driver_calls: 0 ns
acpp.per_1000_lock_moves: 472.903 us
acpp.per_1000_cold_threads: 356101.488 us
acpp.per_1000_cold_starts: 88391.312 us
dpcpp.per_1000_submits: 115.458 us
dpcpp.per_1000_accesses: 194.135 us
dpcpp.per_1000_edges: 76.225 us
dpcpp.per_1000_walk_visits: 28.567 us
dpcpp.per_1000_list_scans: 199 ns
dpcpp.per_1000_retires: 1201.485 us
dpcpp.per_1000_bypassed: 11.472 us
dpcpp.per_1000_issues: 0 ns
dpcpp.per_1000_batched: 50 us
dpcpp.per_1000_fences: 277.783 us
dpcpp.per_1000_driver_calls: 551.544 us
dpcpp.per_1000_lock_moves: 6.522 us
dpcpp.per_1000_cold_threads: 182263.679 us
dpcpp.per_1000_cold_starts: 107382.156 us
