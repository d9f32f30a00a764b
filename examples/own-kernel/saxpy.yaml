description: Kernels of one's own, for CUDA and for OpenCL, whose last checks the result.
params: {n: 4096, steps: 100, a: 0.5}
buffers: {x: 4 * n, y: 4 * n}
memory: {verdict: 8}
kernels:
  count_up: {source: &both [saxpy.cu, saxpy.cl], grid: (n + 255) / 256, block: 256, params: [x, n]}
  saxpy: {source: *both, grid: (n + 255) / 256, block: 256, params: [y, x, a, n], time: 2 us}
  check: {source: *both, grid: (n + 255) / 256, block: 256, params: [verdict, y, a, {float: steps}, n]}
threads:
  main:
    - {kernel: count_up, write: [x]}
    - {repeat: steps, do: [{kernel: saxpy, read: [x], read_write: [y]}]}
    # It claims only to read the verdict, so if it writes there the run has wrong data.
    - {kernel: check, read: [y, verdict]}
