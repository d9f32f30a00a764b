description: Many distinct kernels are launched once each. With --cold, the time is that of building them.
params: {n: 200}
buffers: {a: 256}
kernels: {update: {count: n}}
threads:
  main:
    - {repeat: n, index: i, do: [{kernel: update(i), read_write: [a]}]}
    - {wait: q}
