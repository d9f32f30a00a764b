description: Short bursts of kernels, each followed by a wait.
params: {bursts: 200, kernels: 10, width: 1, args: 0}
buffers: {a: {size: 256, count: width}}
kernels: {update: {args: args}}
threads:
  main:
    - repeat: bursts
      do:
        - {repeat: kernels, index: i, do: [{kernel: update, read_write: [a(i % width)]}]}
        - {wait: q}
