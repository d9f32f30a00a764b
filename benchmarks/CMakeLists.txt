add_library(benchmark_rounds STATIC rounds.cpp)
target_link_libraries(benchmark_rounds PUBLIC dagwright::studies fmt::fmt)

find_package(CUDAToolkit 12.4 QUIET)
if(TARGET dagwright-cuda)
  add_executable(gpu_benchmark bare_driver.cpp gpu.cpp gpu_api.cpp)
  dagwright_nvcc_objects(gpu_benchmark_kernels sycl/workloads.cpp)
  target_link_libraries(gpu_benchmark PRIVATE benchmark_rounds gpu_benchmark_kernels CUDA::cuda_driver CUDA::nvrtc)
endif()

find_package(TBB QUIET)
pkg_check_modules(peers QUIET IMPORTED_TARGET starpu-1.3 simgrid)
if(TBB_FOUND AND peers_FOUND)
  add_executable(cpu_benchmark cpu.cpp cpu_peers.cpp)
  target_link_libraries(cpu_benchmark PRIVATE benchmark_rounds PkgConfig::peers TBB::tbb)
endif()

add_executable(sycl_benchmark sycl/main.cpp sycl/workloads.cpp)
target_link_libraries(sycl_benchmark PRIVATE dagwright::sycl)
