# How this tree is compiled. None of it reaches a project that uses it.

if((CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
   OR (CMAKE_CXX_COMPILER_ID STREQUAL "Clang" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 22))
  message(FATAL_ERROR "dagwright needs GCC 16 or clang 22, but ${CMAKE_CXX_COMPILER} is ${CMAKE_CXX_COMPILER_VERSION}. "
                      "Name another in CXX, and remove the build folder.")
endif()

# Public headers keep to C++20, the newest that nvcc takes.
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
  endif()
  add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion
                      -Wno-missing-field-initializers)
else()
  # The other project's warnings are for its own code.
  set(CMAKE_COMPILE_WARNING_AS_ERROR OFF)
  add_compile_options(-w)
endif()

add_compile_options(-fno-semantic-interposition)
# GCC joins two 8-byte stores into a 16-byte load, which stalls on every small struct that a submission passes.
add_compile_options(-fno-tree-slp-vectorize)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  add_compile_options(-mpopcnt -mprfchw)
endif()
# What is installed must not name the folder that it was built in.
add_compile_options("-fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=")
