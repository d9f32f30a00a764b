# Written by `dagwright import --model-out`, less the keys that only a replay needs, from a PyTorch trace of Qwen 0.5B
# that AMD publishes in AMD-AGI/TraceLens (commit 171dd747, tests/traces) under the MIT licence. A key that is not
# here has the value of h100-cuda. Nothing here has been verified on the device.
format: 1
description: "AMD Instinct MI300X VF as seen in mi300-qwen-0.5b.json.gz, including the profiler's overhead"
basis: estimated

# Seen in the trace. These include the profiler's overhead.
launch: 4.517 us
launch_latency: 16.135 us
completion_latency: 0 ns
dispatch: 19 ns
copy_latency: 760 ns

# Not seen in the trace, and assumed.
copy: 3 us
fill: 3 us
event_record: 1.2 us
event_query_pending: 200 ns
event_query_complete: 200 ns
stream_wait: 400 ns
synchronize: 200 ns
block_overhead: 680 ns
device_bandwidth: 1500000000000
host_bandwidth: 50000000000
peer_bandwidth: 350000000000
queue_depth: 1024
hardware_queues: 8
host_cores: 16

# Added: the hip adapter has no batches on AMD, and the traced launch covers its arguments.
batches: false
launch_argument: 0
