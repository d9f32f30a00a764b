cmake_minimum_required(VERSION 4.4)
file(STRINGS reference-runtime/include/dagwright/version.hpp version_line REGEX "version = ")
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${version_line}")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS reference-runtime/include/dagwright/version.hpp)
project(dagwright VERSION ${version} LANGUAGES CXX
        DESCRIPTION "GPU task runtime whose scheduling can be predicted and proved")

option(DAGWRIGHT_TESTS "Build the tests, examples and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(DAGWRIGHT_INSTALL "Add dagwright to what is installed" ${PROJECT_IS_TOP_LEVEL})

include(cmake/Compiler.cmake)
include(cmake/Targets.cmake)

find_package(Threads REQUIRED)
find_package(Boost 1.74 CONFIG REQUIRED COMPONENTS context)
find_package(fmt 9 REQUIRED)
find_package(PkgConfig REQUIRED)

# A project that includes this one builds only what it links.
set(on_demand "")
if(NOT PROJECT_IS_TOP_LEVEL AND NOT DAGWRIGHT_INSTALL)
  set(on_demand EXCLUDE_FROM_ALL)
endif()
# Each comes after those that it uses, which gives the pkg-config file its order.
foreach(folder IN ITEMS reference-runtime formats models hw-adapters sim scenarios api tools)
  add_subdirectory(${folder} ${on_demand})
endforeach()

if(DAGWRIGHT_INSTALL)
  include(cmake/Install.cmake)
  if(PROJECT_IS_TOP_LEVEL)
    include(cmake/Package.cmake)
  endif()
endif()

if(DAGWRIGHT_TESTS)
  enable_testing()
  include(cmake/SyclPrograms.cmake)
  add_subdirectory(benchmarks)
  add_subdirectory(examples)
  add_subdirectory(tests)
endif()
