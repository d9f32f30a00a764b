buffers:
  a: 2048
  low: {within: a, offset: 0, size: 1024}
  high: {within: a, offset: 1024, size: 1024}
threads:
  main:
    - {acquire: low}
    - {kernel: scale, read_write: [high], event: e}
    - {wait: e}
    - {release: low}
