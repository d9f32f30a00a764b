dagwright_library(runtime
  src/buffer.cpp
  src/buffer_storage.cpp
  src/command_group.cpp
  src/error_log.cpp
  src/kernel_cache.cpp
  src/placement.cpp
  src/policy.cpp
  src/queue.cpp
  src/residency.cpp
  src/runtime.cpp
  src/scheduler.cpp
  src/untracked_memory.cpp
  src/seams/guarded.cpp
  src/seams/host_memory.cpp
  src/seams/shared_mutex.cpp
  schedulers/native/batcher.cpp
  schedulers/native/graph.cpp
  schedulers/native/hazards.cpp
  schedulers/native/issuer.cpp
  schedulers/native/lanes.cpp
  schedulers/native/native_scheduler.cpp
  schedulers/native/node_table.cpp
  schedulers/native/options.cpp
  schedulers/native/tracker.cpp)
target_link_libraries(dagwright_runtime PUBLIC Threads::Threads)

add_subdirectory(rules)
