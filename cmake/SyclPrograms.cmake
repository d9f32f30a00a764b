# The project's own SYCL programs are built for the host and, where there is a toolkit, by nvcc as well.
if(TARGET dagwright-cuda)
  find_package(CUDAToolkit 12.4 REQUIRED)
  set(CMAKE_CUDA_COMPILER ${CUDAToolkit_NVCC_EXECUTABLE} CACHE FILEPATH "")
  set(CMAKE_CUDA_ARCHITECTURES 90 CACHE STRING "")
  set(CMAKE_CUDA_COMPILER_LAUNCHER ${CMAKE_CXX_COMPILER_LAUNCHER})
  set(CMAKE_CUDA_STANDARD 20)
  # nvcc 13 refuses GCC 16 as its host compiler.
  find_program(CMAKE_CUDA_HOST_COMPILER NAMES g++-15 g++-14 g++-13 g++-12 REQUIRED)
  enable_language(CUDA)
  # That compiler's folders would put its older C++ library first when a program is linked.
  list(FILTER CMAKE_CUDA_IMPLICIT_LINK_DIRECTORIES EXCLUDE REGEX "/gcc/")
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
