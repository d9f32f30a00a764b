dagwright_library(sycl
  src/async_errors.cpp
  src/buffer_state.cpp
  src/command_draft.cpp
  src/context.cpp
  src/device.cpp
  src/event.cpp
  src/exception.cpp
  src/handler.cpp
  src/host_groups.cpp
  src/host_pool.cpp
  src/kernel_record.cpp
  src/mutex_scope.cpp
  src/profile.cpp
  src/queue.cpp
  src/queue_pool.cpp
  src/reaper.cpp
  src/session.cpp
  src/usm.cpp)
target_include_directories(dagwright_sycl PRIVATE ../src)
target_compile_options(dagwright_sycl INTERFACE
  $<$<COMPILE_LANG_AND_ID:CUDA,NVIDIA>:--extended-lambda --expt-relaxed-constexpr>)
target_link_libraries(dagwright_sycl PRIVATE dagwright::dagwright dagwright::hw Boost::context fmt::fmt Threads::Threads)
