# nvcc compiles these too.
set(CMAKE_CXX_STANDARD 20)

set(kernel_sources buffer_test.cpp kernel_test.cpp queue_test.cpp random_program.cpp)

dagwright_test(sycl_tests ${kernel_sources} random_program_test.cpp)
target_link_libraries(sycl_tests PRIVATE dagwright::sycl)

foreach(policy IN ITEMS direct dpcpp-2024 acpp-2024 acpp-instant)
  add_test(NAME SyclUnderPolicy.${policy} COMMAND sycl_tests --gtest_filter=SyclProperty.*:SyclBuffer.*:SyclMemory.*)
  set_tests_properties(SyclUnderPolicy.${policy} PROPERTIES TIMEOUT 300 ENVIRONMENT DAGWRIGHT_POLICY=${policy})
endforeach()

if(TARGET dagwright-cuda)
  dagwright_nvcc_objects(sycl_test_kernels ${kernel_sources})
  add_executable(sycl_cuda_tests random_program_test.cpp)
  target_link_libraries(sycl_cuda_tests PRIVATE sycl_test_kernels test_support)
  gtest_discover_tests(sycl_cuda_tests DISCOVERY_MODE PRE_TEST TEST_PREFIX Cuda.
                       PROPERTIES TIMEOUT 300 ENVIRONMENT DAGWRIGHT_DEVICE=cuda)
else()
  add_test(NAME Cuda.Sycl COMMAND sh -c "echo 'there is no CUDA toolkit'; exit 77")
  set_tests_properties(Cuda.Sycl PROPERTIES SKIP_RETURN_CODE 77)
endif()

add_executable(sycl_programs programs.cpp)
target_link_libraries(sycl_programs PRIVATE dagwright::dagwright dagwright::sycl)
