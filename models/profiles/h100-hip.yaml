format: 1
description: "NVIDIA H100 80GB HBM3 through hip"
basis: measured
source: "dagwright calibrate, 2027-01-04; HIP 13000; 16 cores of Intel(R) Xeon(R) Processor; 200 micro-benchmarks, with a median spread of 4.8% and residual of 2.1%; compile is from a second calibration, on a slower host"
unmeasured: "peer_bandwidth"
launch: 3.109 us
launch_argument: 33 ns
stream_switch: 0 ns
copy: 3.889 us
fill: 3.134 us
event_create: 406 ns
event_record: 337 ns
event_query_pending: 319 ns
event_query_complete: 1.434 us
stream_create: 4.328 us
stream_wait: 371 ns
synchronize: 1.45 us
flush: 25 ns
allocate: 11.71 us
free: 4.619 us
compile: 91790.506 us
load_cached: 89.187 us
batch_launch: 1.41 us
batch_instantiate: 149.248 us
batch_instantiate_node: 2.595 us
batch_instantiate_branched_node: 640 ns
batch_instantiate_crossing: 992 ns
batch_rewrite_node: 230 ns
batch_replace_node: 1.605 us
batch_branch: 845 ns
batch_branched_node: 3 ns
batch_crossing: 12 ns
locked_percent: 53
launch_latency: 1.173 us
completion_latency: 1.173 us
dispatch: 1.709 us
start_interval: 955 ns
grid_start: 655 ns
block_overhead: 516 ns
shortest_kernel: 359 ns
record_latency: 44 ns
cross_stream_latency: 780 ns
batch_latency: 1.162 us
branched_batch_latency: 2.36 us
batch_start_interval: 262 ns
batch_dispatch: 739 ns
early_dispatch: 860 ns
crossing_latency: 498 ns
fill_latency: 0 ns
copy_latency: 400 ns
device_bandwidth: 2870151000000
host_bandwidth: 59877000000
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
lock_handoff: 119 ns
wake_spinning: 262 ns
wake_yielding: 209 ns
wake_sleeping: 6.892 us
wake_call: 1.44 us
thread_start: 31.737 us
per_submit: 3 ns
per_access: 58 ns
per_edge: 0 ns
per_walk_visit: 6 ns
per_list_scan: 0 ns
per_cache_lookup: 0 ns
per_argument_kib: 498 ns
per_retire: 0 ns
per_player_step: 7 ns
native.per_1000_submits: 188.71 us
native.per_1000_accesses: 946 ns
native.per_1000_edges: 0 ns
native.per_1000_walk_visits: 130.298 us
native.per_1000_list_scans: 2.379 us
native.per_1000_retires: 0 ns
native.per_1000_bypassed: 55.599 us
native.per_1000_issues: 54.419 us
native.per_1000_batched: 91.684 us
native.per_1000_fences: 46.86 us
native.per_1000_driver_calls: 424.024 us
native.per_1000_lock_moves: 0 ns
native.per_1000_cold_threads: 90299.351 us
native.per_1000_cold_starts: 19237.606 us
acpp.per_1000_submits: 698.039 us
acpp.per_1000_accesses: 671.293 us
acpp.per_1000_edges: 44.545 us
acpp.per_1000_walk_visits: 288 ns
acpp.per_1000_list_scans: 6.251 us
acpp.per_1000_retires: 613.34 us
acpp.per_1000_bypassed: 30 us
acpp.per_1000_issues: 60.12 us
acpp.per_1000_batched: 50 us
acpp.per_1000_fences: 128.542 us
acpp.per_1000_driver_calls: 0 ns
acpp.per_1000_lock_moves: 293.997 us
acpp.per_1000_cold_threads: 149935.692 us
acpp.per_1000_cold_starts: 39353.671 us
dpcpp.per_1000_submits: 830 ns
dpcpp.per_1000_accesses: 129.914 us
dpcpp.per_1000_edges: 70.442 us
dpcpp.per_1000_walk_visits: 21.881 us
dpcpp.per_1000_list_scans: 0 ns
dpcpp.per_1000_retires: 1213.296 us
dpcpp.per_1000_bypassed: 0 ns
dpcpp.per_1000_issues: 368.623 us
dpcpp.per_1000_batched: 50 us
dpcpp.per_1000_fences: 254.838 us
dpcpp.per_1000_driver_calls: 458.682 us
dpcpp.per_1000_lock_moves: 115.061 us
dpcpp.per_1000_cold_threads: 136123.826 us
dpcpp.per_1000_cold_starts: 75858.932 us
