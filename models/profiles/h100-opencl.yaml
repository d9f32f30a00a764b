format: 1
description: "NVIDIA H100 80GB HBM3 through opencl"
basis: measured
source: "dagwright calibrate, 2027-01-04; OpenCL driver 580.178.04; 16 cores of Intel(R) Xeon(R) Processor; 167 micro-benchmarks, with a median spread of 5.2% and residual of 2.7%; compile is from a second calibration, on a slower host"
unmeasured: "peer_bandwidth"
launch: 2.039 us
launch_argument: 577 ns
stream_switch: 399 ns
copy: 7.287 us
fill: 6.662 us
event_create: 0 ns
event_record: 2.171 us
event_query_pending: 169 ns
event_query_complete: 395 ns
stream_create: 6.725 us
stream_wait: 726 ns
synchronize: 247 ns
flush: 1.15 us
allocate: 765.6 us
free: 309.17 us
compile: 127618.235 us
load_cached: 526.58 us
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
launch_latency: 1.705 us
completion_latency: 1.705 us
dispatch: 1.52 us
start_interval: 980 ns
grid_start: 662 ns
block_overhead: 614 ns
shortest_kernel: 669 ns
record_latency: 1.273 us
cross_stream_latency: 2.634 us
batch_latency: 0 ns
branched_batch_latency: 0 ns
batch_start_interval: 0 ns
batch_dispatch: 0 ns
early_dispatch: 0 ns
crossing_latency: 0 ns
fill_latency: 489 ns
copy_latency: 3.094 us
device_bandwidth: 1556521000000
host_bandwidth: 6821000000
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
lock: 19 ns
pause: 15 ns
lock_handoff: 0 ns
wake_spinning: 317 ns
wake_yielding: 197 ns
wake_sleeping: 7.078 us
wake_call: 1.59 us
thread_start: 35.011 us
per_submit: 166 ns
per_access: 37 ns
per_edge: 0 ns
per_walk_visit: 7 ns
per_list_scan: 0 ns
per_cache_lookup: 0 ns
per_argument_kib: 484 ns
per_retire: 21 ns
per_player_step: 8 ns
native.per_1000_submits: 63.922 us
native.per_1000_accesses: 998 ns
native.per_1000_edges: 0 ns
native.per_1000_walk_visits: 154.234 us
native.per_1000_list_scans: 4.102 us
native.per_1000_retires: 404 ns
native.per_1000_bypassed: 41.291 us
native.per_1000_issues: 31.442 us
native.per_1000_batched: 50 us
native.per_1000_fences: 98.763 us
native.per_1000_driver_calls: 146.297 us
native.per_1000_lock_moves: 94.978 us
native.per_1000_cold_threads: 172538.852 us
native.per_1000_cold_starts: 28005.562 us
acpp.per_1000_submits: 1172.226 us
acpp.per_1000_accesses: 1059.681 us
acpp.per_1000_edges: 144.408 us
acpp.per_1000_walk_visits: 135 ns
acpp.per_1000_list_scans: 4.594 us
acpp.per_1000_retires: 1329.5 us
acpp.per_1000_bypassed: 30 us
acpp.per_1000_issues: 0 ns
acpp.per_1000_batched: 50 us
acpp.per_1000_fences: 176.925 us
acpp.per_1000_driver_calls: 0 ns
acpp.per_1000_lock_moves: 3.472 us
acpp.per_1000_cold_threads: 218324.967 us
acpp.per_1000_cold_starts: 193534.117 us
dpcpp.per_1000_submits: 403 ns
dpcpp.per_1000_accesses: 237.806 us
dpcpp.per_1000_edges: 21.084 us
dpcpp.per_1000_walk_visits: 21.752 us
dpcpp.per_1000_list_scans: 640 ns
dpcpp.per_1000_retires: 3255.812 us
dpcpp.per_1000_bypassed: 8.118 us
dpcpp.per_1000_issues: 42.43 us
dpcpp.per_1000_batched: 50 us
dpcpp.per_1000_fences: 423.436 us
dpcpp.per_1000_driver_calls: 232.028 us
dpcpp.per_1000_lock_moves: 88.852 us
dpcpp.per_1000_cold_threads: 364565.622 us
dpcpp.per_1000_cold_starts: 94463.553 us
