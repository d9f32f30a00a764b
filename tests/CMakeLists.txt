find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
find_package(nlohmann_json REQUIRED)
include(GoogleTest)

# Under the sanitizers, optimising a test takes far longer than running it.
set(DAGWRIGHT_TEST_OPTIONS "" CACHE STRING "Compiler options for the tests' own code")
add_compile_options(${DAGWRIGHT_TEST_OPTIONS})

add_library(test_support STATIC support/paths.cpp support/property.cpp support/random_scenario.cpp support/scenarios.cpp)
target_include_directories(test_support PUBLIC .)
# RapidCheck uses std::aligned_storage.
target_compile_options(test_support PUBLIC -Wno-deprecated-declarations)
# Only one small file names the checkout's folder, so that ccache serves the others to any checkout.
set_property(SOURCE support/paths.cpp PROPERTY COMPILE_DEFINITIONS
  SOURCE_DIR="${PROJECT_SOURCE_DIR}"
  COMMAND_PATH="$<TARGET_FILE:dagwright>"
  COMPILER_LINE="'${CMAKE_CXX_COMPILER}' ${CMAKE_CXX_FLAGS}"
  RUNTIME_LIBRARY_PATH="$<TARGET_FILE:dagwright_runtime>")
target_link_libraries(test_support PUBLIC dagwright::studies fmt::fmt GTest::gmock GTest::gtest_main rapidcheck)

function(dagwright_test name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE test_support)
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES
                       PROPERTIES LABELS ${name} TIMEOUT 300 ENVIRONMENT DAGWRIGHT_CACHE=${PROJECT_BINARY_DIR}/kernel-cache)
endfunction()

# Real threads and no fibers, so that ThreadSanitizer can run it.
dagwright_test(thread_tests runtime/threads_test.cpp runtime/watchdog_test.cpp)

dagwright_test(device_tests
  devices/api_test.cpp
  devices/conformance_test.cpp
  devices/endurance_test.cpp
  devices/own_work_test.cpp
  devices/recording_test.cpp
  devices/scenarios_test.cpp)
target_link_libraries(device_tests PRIVATE ${CMAKE_DL_LIBS})

if(TARGET dagwright_hip_compiler)
  dagwright_test(amd_kernel_tests devices/amd_kernels_test.cpp)
  target_link_libraries(amd_kernel_tests PRIVATE dagwright_hip_compiler)
else()
  add_test(NAME AmdKernels COMMAND sh -c "echo 'hiprtc is not installed'; exit 77")
  set_tests_properties(AmdKernels PROPERTIES SKIP_RETURN_CODE 77)
endif()

dagwright_test(simulated_tests
  runtime/argument_mask_test.cpp
  runtime/batching_test.cpp
  runtime/convoy_test.cpp
  runtime/driver_failure_test.cpp
  runtime/faults_test.cpp
  runtime/promises_test.cpp
  runtime/upstream_schedulers_test.cpp
  scenarios/analysis_test.cpp
  scenarios/check_test.cpp
  scenarios/format_test.cpp
  scenarios/settings_test.cpp
  sim/cross_check_test.cpp
  sim/fit_test.cpp
  sim/modelled_driver_test.cpp
  sim/planted_faults_test.cpp
  sim/search_test.cpp
  sim/simulation_test.cpp)
target_link_libraries(simulated_tests PRIVATE dagwright::check dagwright::report dagwright::rules dagwright::sim)

add_subdirectory(formats)
add_subdirectory(fuzz)
add_subdirectory(schemas)

find_package(SQLite3 REQUIRED)
dagwright_test(import_tests scenarios/import_test.cpp scenarios/import_files_test.cpp
               scenarios/import_properties_test.cpp scenarios/import_public_traces_test.cpp)
target_include_directories(import_tests PRIVATE ${PROJECT_SOURCE_DIR}/scenarios/src)
target_link_libraries(import_tests PRIVATE SQLite3::SQLite3)

dagwright_test(cli_tests
  cli/cli_test.cpp
  cli/compare_test.cpp
  cli/hardware_test.cpp
  cli/help_test.cpp
  cli/hunt_test.cpp
  cli/limits_test.cpp
  cli/outputs_test.cpp
  cli/plugin_test.cpp
  cli/report_test.cpp
  cli/sycl_program_test.cpp
  cli/tables_test.cpp)
set_property(SOURCE cli/sycl_program_test.cpp PROPERTY COMPILE_DEFINITIONS
  BLOCKED_CHAIN_PATH="$<TARGET_FILE:blocked_chain>"
  SYCL_PROGRAMS_PATH="$<TARGET_FILE:sycl_programs>")
target_link_libraries(cli_tests PRIVATE nlohmann_json::nlohmann_json)
add_dependencies(cli_tests blocked_chain dagwright sycl_programs)

add_subdirectory(sycl)

# See support/script_test.sh.
function(dagwright_script_test suite script)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${script})
  file(STRINGS ${script} definitions REGEX "^[A-Z][A-Za-z]+\\(\\) {$")
  string(REGEX MATCHALL "[A-Za-z]+" names "${definitions}")
  set(environment SOURCE=${PROJECT_SOURCE_DIR} BUILD=${PROJECT_BINARY_DIR} CXX=${CMAKE_CXX_COMPILER}
                  DAGWRIGHT_CACHE=${PROJECT_BINARY_DIR}/kernel-cache)
  foreach(name IN LISTS names)
    add_test(NAME ${suite}.${name} COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/${script} ${name})
    set_tests_properties(${suite}.${name} PROPERTIES TIMEOUT 300 SKIP_RETURN_CODE 77 ENVIRONMENT "${environment}")
  endforeach()
endfunction()

dagwright_script_test(TidyCache ci/tidy_test.sh)

if(DAGWRIGHT_INSTALL)
  dagwright_script_test(Installed install/install_test.sh)
  # With a cold ccache it builds the whole product again.
  set_tests_properties(Installed.AnotherProjectUsesItThroughFetchContent PROPERTIES TIMEOUT 3000 PROCESSORS 2)
endif()
