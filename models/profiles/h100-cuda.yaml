format: 1
description: "NVIDIA H100 80GB HBM3 through cuda"
basis: measured
source: "dagwright calibrate, 2027-01-04; CUDA 13000; 16 cores of Intel(R) Xeon(R) Processor; 200 micro-benchmarks, with a median spread of 4.8% and residual of 2.3%; compile is from a second calibration, on a slower host"
unmeasured: "peer_bandwidth"
launch: 3.152 us
launch_argument: 13 ns
stream_switch: 99 ns
copy: 3.467 us
fill: 3.016 us
event_create: 248 ns
event_record: 124 ns
event_query_pending: 167 ns
event_query_complete: 1.294 us
stream_create: 3.648 us
stream_wait: 183 ns
synchronize: 1.311 us
flush: 0 ns
allocate: 11.431 us
free: 4.531 us
compile: 122835.871 us
load_cached: 65.219 us
batch_launch: 1.35 us
batch_instantiate: 133.736 us
batch_instantiate_node: 2.621 us
batch_instantiate_branched_node: 0 ns
batch_instantiate_crossing: 3.605 us
batch_rewrite_node: 229 ns
batch_replace_node: 1.522 us
batch_branch: 776 ns
batch_branched_node: 5 ns
batch_crossing: 21 ns
locked_percent: 57
launch_latency: 1.244 us
completion_latency: 1.244 us
dispatch: 1.516 us
start_interval: 986 ns
grid_start: 617 ns
block_overhead: 544 ns
shortest_kernel: 728 ns
record_latency: 34 ns
cross_stream_latency: 805 ns
batch_latency: 1.516 us
branched_batch_latency: 2.647 us
batch_start_interval: 174 ns
batch_dispatch: 551 ns
early_dispatch: 215 ns
crossing_latency: 654 ns
fill_latency: 0 ns
copy_latency: 497 ns
device_bandwidth: 2333350000000
host_bandwidth: 57967000000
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
lock: 18 ns
pause: 14 ns
lock_handoff: 61 ns
wake_spinning: 304 ns
wake_yielding: 220 ns
wake_sleeping: 7.23 us
wake_call: 1.648 us
thread_start: 32.389 us
per_submit: 0 ns
per_access: 22 ns
per_edge: 0 ns
per_walk_visit: 6 ns
per_list_scan: 0 ns
per_cache_lookup: 12 ns
per_argument_kib: 37 ns
per_retire: 255 ns
per_player_step: 8 ns
native.per_1000_submits: 0 ns
native.per_1000_accesses: 77 ns
native.per_1000_edges: 0 ns
native.per_1000_walk_visits: 122.412 us
native.per_1000_list_scans: 0 ns
native.per_1000_retires: 39.429 us
native.per_1000_bypassed: 85.07 us
native.per_1000_issues: 244.036 us
native.per_1000_batched: 99.113 us
native.per_1000_fences: 81.409 us
native.per_1000_driver_calls: 296.299 us
native.per_1000_lock_moves: 0 ns
native.per_1000_cold_threads: 0 ns
native.per_1000_cold_starts: 21691.819 us
acpp.per_1000_submits: 320.75 us
acpp.per_1000_accesses: 791.471 us
acpp.per_1000_edges: 67.039 us
acpp.per_1000_walk_visits: 60 ns
acpp.per_1000_list_scans: 4.347 us
acpp.per_1000_retires: 352.502 us
acpp.per_1000_bypassed: 30 us
acpp.per_1000_issues: 613.893 us
acpp.per_1000_batched: 50 us
acpp.per_1000_fences: 727 ns
acpp.per_1000_driver_calls: 25.562 us
acpp.per_1000_lock_moves: 367.041 us
acpp.per_1000_cold_threads: 170916.079 us
acpp.per_1000_cold_starts: 1.538 us
dpcpp.per_1000_submits: 424.138 us
dpcpp.per_1000_accesses: 216.131 us
dpcpp.per_1000_edges: 33.266 us
dpcpp.per_1000_walk_visits: 19.967 us
dpcpp.per_1000_list_scans: 1.368 us
dpcpp.per_1000_retires: 949 ns
dpcpp.per_1000_bypassed: 12.998 us
dpcpp.per_1000_issues: 43.728 us
dpcpp.per_1000_batched: 50 us
dpcpp.per_1000_fences: 192.345 us
dpcpp.per_1000_driver_calls: 393.354 us
dpcpp.per_1000_lock_moves: 279.61 us
dpcpp.per_1000_cold_threads: 98282.831 us
dpcpp.per_1000_cold_starts: 60865.254 us
