format: 1
description: NVIDIA H100 through the CUDA driver API (driver 580, 16 Xeon cores)
basis: estimated

# From micro-benchmarks on that machine.
launch: 3.1 us
copy: 2.3 us
fill: 0.9 us
event_create: 85 ns
event_record: 1.2 us
event_query_pending: 140 ns
event_query_complete: 180 ns
batch_instantiate_node: 6 us
batch_rewrite_node: 300 ns
batch_replace_node: 1.6 us
dispatch: 1 us
locked_percent: 42
queue_depth: 1021
host_cores: 16
batches: true

# Only their sum with launch and dispatch was measured, as a launch and synchronise of 9.4 us.
launch_latency: 3.1 us
completion_latency: 2 us
synchronize: 200 ns

# From NVIDIA's documentation.
device_slots: 132 * 8
hardware_queues: 8
needs_flush: false
pageable_copy_blocks: true
free_synchronizes: true
first_launch_synchronizes: false
reaches_pinned: true

# Estimates.
batch_launch: 3.1 us
stream_create: 10 us
stream_wait: 400 ns
flush: 0
allocate: 20 us
free: 20 us
compile: 40 ms
load_cached: 300 us
kernels_cached: false
copy_latency: 1 us
device_bandwidth: 1500 GB
host_bandwidth: 50 GB
peer_bandwidth: 350 GB
lock: 15 ns
lock_handoff: 80 ns
wake_spinning: 300 ns
wake_sleeping: 40 us
thread_start: 40 us
per_submit: 80 ns
per_access: 20 ns
per_edge: 5 ns
per_walk_visit: 10 ns
per_list_scan: 2 ns
per_cache_lookup: 3 ns
per_argument_kib: 100 ns
per_retire: 15 ns
per_player_step: 40 ns
batch_dispatch: 1 us
early_dispatch: 1 us
