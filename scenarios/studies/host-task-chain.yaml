description: Host tasks that each update the same buffers pile up behind a slow first one (intel/llvm 2347).
params: {tasks: 6, width: 3, first: 20 ms}
buffers: {a: {size: 256, count: width}}
threads:
  main:
    - {host_task: slow, read_write: [a(0 .. width - 1)], time: first}
    - {repeat: tasks - 1, do: [{host_task: update, read_write: [a(0 .. width - 1)]}]}
    - {wait: q}
