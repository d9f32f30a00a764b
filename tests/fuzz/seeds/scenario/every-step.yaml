format: 1
description: Every key and step.
params: {rounds: 12, pause: 5 us, part: 0.25, width: 5 * 8}
devices: 2
shared_context: false
queues:
  q: {}
  s: {in_order: true, device: 1, priority: high}
  slow: {in_order: true, priority: low, count: 2}
buffers:
  a: 4 KiB
  u: {size: 1 KiB, count: width}
  low: {within: a, offset: 0, size: 2 KiB}
  slice: {within: a, offset: 2 KiB, size: 100, count: 3}
  brief: 3
memory:
  p: 4 KiB
  p_end: {within: p, offset: 4 KiB - 8, size: 8}
  far: {size: 4 KiB, place: 1}
  h: {size: 4 KiB, place: pinned}
  paged: {size: 4 KiB, place: pageable}
kernels:
  spread: {time: 12 us, share: part, args: 10, eliminated: [1, 9], compile: 150 ms, description: Any text.}
  stage: {count: 2}
threads:
  main:
    - repeat: rounds
      index: i
      do:
        - {kernel: spread, read: [a], write: [u(i % 8)], after: [e(i % 2)], event: e(i % 2)}
        - {kernel: stage(i % 2), queue: slow(i % 2), read: [u(0 .. 3 * i)], read_write: [slice(i % 3)], time: 1.5 us}
        - {host_task: log, queue: s, after: [e(0 .. 1)], read_write: [low], time: pause, when: i % 10 == 0}
    - {fill: p, event: filled}
    - {kernel: unlisted, read_write: [p_end], after: [filled], event: ready}
    - {copy: p, to: far, queue: s, after: [ready]}
    - {copy: far, to: h, queue: s}
    - {copy: h, to: paged, bytes: 2 KiB, queue: s}
    - {host_task: check, queue: s, read: [paged], do: [{lock: m}, {work: 1 us, read: [h]}, {unlock: m}, {throw: planned}]}
    - {copy: paged, to: u(9), queue: s}
    - {copy: host, to: u(10)}
    - {copy: a, to: host}
    - {fill: brief, bytes: 2}
    - {barrier: s, event: done}
    - {flush: s}
    - {query: done}
    - {poll: done}
    - {send: done, via: post}
    - {receive: back, via: post}
    - {wait: back}
    - {work: pause, write: [paged]}
    - {acquire: a, mode: read}
    - {release: a}
    - {set: go}
    - {await: go}
    - {destroy: brief}
    - {free: p}
    - {wait: q}
