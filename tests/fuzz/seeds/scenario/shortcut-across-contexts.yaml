devices: 2
queues: {near: {}, far: {device: 1}}
memory: {p: 256}
threads:
  main:
    - {kernel: produce, queue: far, time: 1 ms, event: k}
    - {fill: p, queue: near, after: [k]}
    - {wait: near}
