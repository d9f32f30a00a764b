params: {n: 64, scale: 0.5}
buffers: {x: &size n * 4, y: *size}
kernels:
  axpy: {source: "__global__ void axpy() {}", grid: [n / 32, 1], block: 32, params: [y, x, scale, {long: i}, 1e3]}
threads:
  main: [{repeat: 2, index: i, do: [&step {kernel: axpy, read: x, event: e}, *step]}, {send: e, via: c}]
  other: [{receive: e, via: c}, {copy: y, to: x, after: e}, {destroy: y}]
