# Another project, as docs/install.md describes it. The test copies the examples beside this file.
cmake_minimum_required(VERSION 4.4)
project(consumer LANGUAGES CXX)
enable_testing()

if(DAGWRIGHT_URL)
  include(FetchContent)
  FetchContent_Declare(dagwright GIT_REPOSITORY ${DAGWRIGHT_URL} GIT_TAG main)
  FetchContent_MakeAvailable(dagwright)
else()
  find_package(dagwright REQUIRED)
endif()

add_executable(scale scale.cpp)
target_link_libraries(scale PRIVATE dagwright::dagwright)
add_test(NAME scale COMMAND scale)

add_executable(jacobi jacobi.cpp)
target_link_libraries(jacobi PRIVATE dagwright::sycl)
add_test(NAME jacobi COMMAND jacobi)

add_custom_target(scenario ALL COMMAND dagwright::command run md-step --set steps=10 --json > scenario.json)
