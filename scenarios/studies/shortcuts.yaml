description: Fills on an in-order queue, with a slow host task before every tenth (intel/llvm 11758).
params: {rounds: 100, fills: 10, task: 200 us}
queues: {s: {in_order: true}}
memory: {p: 256}
threads:
  main:
    - repeat: rounds
      do:
        - {repeat: fills / 2, do: [{fill: p}]}
        - {host_task: log, time: task}
        - {repeat: fills - fills / 2, do: [{fill: p}]}
        - {wait: s}
