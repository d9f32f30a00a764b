description: Independent kernels, of which a few take long.
params: {n: 10000, width: 64, every: 50, long: 500 us}
buffers: {a: {size: 256, count: width}}
threads:
  main:
    - {repeat: n, index: i, do: [{kernel: update, read_write: [a(i % width)], time: long * (i % every == 0)}]}
    - {wait: q}
