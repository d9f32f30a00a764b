set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Wno-missing-field-initializers
                    -fno-semantic-interposition)
# GCC joins two 8-byte stores into a 16-byte load, which stalls on every small struct that a submission passes.
add_compile_options(-fno-tree-slp-vectorize)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  add_compile_options(-mpopcnt -mprfchw)
endif()

# A static library dagwright::NAME. Only the calling folder's include/ is visible to its users, so a
# dependency that is not declared fails to build.
function(dagwright_library name)
  add_library(dagwright_${name} STATIC ${ARGN})
  add_library(dagwright::${name} ALIAS dagwright_${name})
  target_include_directories(dagwright_${name} PUBLIC include)
  target_compile_features(dagwright_${name} PUBLIC cxx_std_20)
endfunction()

# Compiles files into a target, as `std::span<const formats::ShippedFile> FUNCTION()`.
function(dagwright_ship target function header)
  file(GLOB files CONFIGURE_DEPENDS ${ARGN})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
  set(entries "")
  foreach(file IN LISTS files)
    get_filename_component(name ${file} NAME_WE)
    file(READ ${file} text)
    string(APPEND entries "    {\"${name}\", R\"shipped(${text})shipped\"},\n")
  endforeach()
  configure_file(${PROJECT_SOURCE_DIR}/cmake/shipped_files.cpp.in shipped_files.cpp @ONLY)
  target_sources(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/shipped_files.cpp)
endfunction()
