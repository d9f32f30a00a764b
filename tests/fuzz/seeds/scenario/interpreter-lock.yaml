queues: {s: {in_order: true}}
threads:
  left: &round
    - {kernel: compute, event: k}
    - {lock: global}
    - {host_task: keep_alive, after: [k], do: [{lock: global}, {unlock: global}]}
    - {host_task: let_go, after: [k], do: [{lock: global}, {unlock: global}]}
    - {unlock: global}
    - {wait: s}
  right: *round
