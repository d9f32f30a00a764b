# The project's own SYCL programs are built for the host and, where there is a toolkit, by nvcc as well.
if(TARGET dagwright-cuda)
  find_package(CUDAToolkit 12.4 REQUIRED)
  set(CMAKE_CUDA_COMPILER ${CUDAToolkit_NVCC_EXECUTABLE} CACHE FILEPATH "")
  set(CMAKE_CUDA_ARCHITECTURES 90 CACHE STRING "")
  set(CMAKE_CUDA_COMPILER_LAUNCHER ${CMAKE_CXX_COMPILER_LAUNCHER})
  enable_language(CUDA)
  # CMake knows this flag only from 3.25.2, and Debian 12 has 3.25.1.
  set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
endif()

# Adds C++ sources to a target of its own for nvcc to compile. A source's language holds for a whole folder,
# so each gets a .cu file that includes it.
function(dagwright_nvcc_objects target)
  add_library(${target} OBJECT)
  foreach(source IN LISTS ARGN)
    set(wrapper ${CMAKE_CURRENT_BINARY_DIR}/${target}/${source}.cu)
    file(CONFIGURE OUTPUT ${wrapper} CONTENT "#include \"${CMAKE_CURRENT_SOURCE_DIR}/${source}\"\n")
    target_sources(${target} PRIVATE ${wrapper})
  endforeach()
  # The C++ compiler's options mean nothing to nvcc, nor nvcc's to clang-tidy.
  set_target_properties(${target} PROPERTIES COMPILE_OPTIONS "" EXPORT_COMPILE_COMMANDS OFF CUDA_RUNTIME_LIBRARY None)
  target_link_libraries(${target} PUBLIC dagwright::sycl CUDA::cudart_static)
endfunction()
