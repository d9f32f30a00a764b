description: Four threads each submit a chain of their own.
params: {n: 2500}
queues: {s: {in_order: true, count: 4}}
buffers: {a: {size: 256, count: 4}}
threads:
  t0: [{repeat: n, do: [{kernel: update, queue: s(0), read_write: [a(0)]}]}]
  t1: [{repeat: n, do: [{kernel: update, queue: s(1), read_write: [a(1)]}]}]
  t2: [{repeat: n, do: [{kernel: update, queue: s(2), read_write: [a(2)]}]}]
  t3: [{repeat: n, do: [{kernel: update, queue: s(3), read_write: [a(3)]}]}]
