format: 1
extends: h100-cuda
description: NVIDIA H100 through NVIDIA's OpenCL (driver 580, 16 Xeon cores)
basis: estimated

# From micro-benchmarks on that machine. The latency makes a launch and finish take the measured 11.8 us.
launch: 5.9 us
event_record: 1.7 us
launch_latency: 2.4 us
compile: 200 ms
batches: false
reaches_pinned: false

# What the OpenCL specification allows, at an estimated cost.
needs_flush: true
flush: 300 ns
