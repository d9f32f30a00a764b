cmake_minimum_required(VERSION 3.25)
file(STRINGS reference-runtime/include/dagwright/version.hpp version_line REGEX "version = ")
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${version_line}")
project(dagwright VERSION ${version} LANGUAGES CXX)

option(DAGWRIGHT_TESTS "Build the tests, examples and benchmarks" ${PROJECT_IS_TOP_LEVEL})

include(cmake/Targets.cmake)

find_package(Threads REQUIRED)
find_package(Boost 1.74 CONFIG REQUIRED COMPONENTS context)
find_package(fmt 9 REQUIRED)
find_package(PkgConfig REQUIRED)

add_subdirectory(reference-runtime)
add_subdirectory(formats)
add_subdirectory(models)
add_subdirectory(hw-adapters)
add_subdirectory(sim)
add_subdirectory(scenarios)
add_subdirectory(api)
add_subdirectory(tools)

if(DAGWRIGHT_TESTS)
  enable_testing()
  add_subdirectory(benchmarks)
  add_subdirectory(examples)
  add_subdirectory(tests)
endif()
