description: One kernel, whose compiler has eliminated two of its ten arguments, launched over and over (intel/llvm 8958).
params: {n: 100000}
queues: {s: {in_order: true}}
memory: {p: 256}
kernels: {update: {args: 10, eliminated: [1, 9]}}
threads:
  main:
    - {repeat: n, do: [{kernel: update, read_write: [p]}]}
    - {wait: s}
