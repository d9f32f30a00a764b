dagwright_library(hw src/thread_platform.cpp host/host_driver.cpp host/host_stream.cpp null/null_driver.cpp)
target_include_directories(dagwright_hw PRIVATE src)
target_link_libraries(dagwright_hw PUBLIC dagwright::runtime)

# Plug-ins are loaded by name, so programs need their folder on the run-time search path.
target_link_options(dagwright_hw INTERFACE "LINKER:-rpath,$ORIGIN/../lib" "LINKER:-rpath,${CMAKE_LIBRARY_OUTPUT_DIRECTORY}")

add_library(dagwright_disk_cache STATIC src/disk_cache.cpp)
target_include_directories(dagwright_disk_cache PUBLIC src)
target_include_directories(dagwright_disk_cache SYSTEM PRIVATE ${xxhash_INCLUDE_DIRS})
target_link_libraries(dagwright_disk_cache PRIVATE dagwright::runtime fmt::fmt)

function(dagwright_adapter name)
  add_library(dagwright-${name} MODULE ${ARGN})
  set_target_properties(dagwright-${name} PROPERTIES CXX_VISIBILITY_PRESET hidden)
  target_include_directories(dagwright-${name} PRIVATE include)
  target_link_libraries(dagwright-${name} PRIVATE dagwright::runtime dagwright_disk_cache)
  add_dependencies(dagwright_adapters dagwright-${name})
endfunction()
add_custom_target(dagwright_adapters)

find_package(CUDAToolkit 12.4 QUIET)
if(TARGET CUDA::cuda_driver AND TARGET CUDA::nvrtc)
  dagwright_adapter(cuda cuda/cuda_compiler.cpp cuda/cuda_device.cpp cuda/cuda_driver.cpp cuda/cuda_graph.cpp
                    cuda/early_launch.cpp)
  target_link_libraries(dagwright-cuda PRIVATE CUDA::cuda_driver CUDA::nvrtc)
else()
  message(STATUS "No CUDA toolkit of 12.4 or later: building without the cuda adapter")
endif()

pkg_check_modules(opencl QUIET IMPORTED_TARGET OpenCL)
if(opencl_FOUND)
  dagwright_adapter(opencl opencl/opencl_driver.cpp opencl/opencl_kernels.cpp)
  target_link_libraries(dagwright-opencl PRIVATE PkgConfig::opencl)
else()
  message(STATUS "No OpenCL loader: building without the opencl adapter")
endif()
