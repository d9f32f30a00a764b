# As a user may compile them.
set(CMAKE_CXX_STANDARD 20)

add_executable(scale_example scale.cpp)
target_link_libraries(scale_example PRIVATE dagwright::dagwright)
add_test(NAME Example.ScalesInTheSimulator COMMAND scale_example sim)
add_test(NAME Example.ScalesOnTheHost COMMAND scale_example host)

add_library(serial_plugin MODULE plugin/serial.cpp)
target_link_libraries(serial_plugin PRIVATE dagwright::runtime)

find_package(CUDAToolkit 12.4 QUIET)
if(TARGET dagwright-cuda AND TARGET CUDA::cublas)
  add_executable(cublas_example cublas.cpp)
  target_link_libraries(cublas_example PRIVATE dagwright::dagwright CUDA::cublas)
  add_test(NAME Example.CallsCublas COMMAND cublas_example)
  set_tests_properties(Example.CallsCublas PROPERTIES SKIP_REGULAR_EXPRESSION "no CUDA device|libcuda")
endif()

foreach(name IN ITEMS blocked_chain cholesky jacobi)
  add_executable(${name} sycl/${name}.cpp)
  target_link_libraries(${name} PRIVATE dagwright::sycl)
  add_test(NAME Example.Sycl.${name} COMMAND ${name})
endforeach()

if(TARGET dagwright-cuda)
  foreach(name IN ITEMS cholesky jacobi)
    dagwright_nvcc_objects(${name}_kernels sycl/${name}.cpp)
    add_executable(${name}_cuda $<TARGET_OBJECTS:${name}_kernels>)
    set_target_properties(${name}_cuda PROPERTIES LINKER_LANGUAGE CXX)
    target_link_libraries(${name}_cuda PRIVATE dagwright::sycl CUDA::cudart_static)
    add_test(NAME Example.SyclOnCuda.${name} COMMAND ${name}_cuda)
    set_tests_properties(Example.SyclOnCuda.${name} PROPERTIES ENVIRONMENT DAGWRIGHT_DEVICE=cuda
                         SKIP_REGULAR_EXPRESSION "no CUDA device|libcuda")
  endforeach()
endif()
