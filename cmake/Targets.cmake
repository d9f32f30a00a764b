# The kinds of target, and where each is built and installed.

include(GNUInstallDirs)

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

# Adapters are loaded by name, so a program needs their folder on its run-time search path. The folder is their own,
# since one shared with the system's libraries would come before a program's other choices.
set(adapter_folder ${CMAKE_INSTALL_LIBDIR}/dagwright)
cmake_path(ABSOLUTE_PATH adapter_folder BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX} OUTPUT_VARIABLE full_adapter_folder)
file(RELATIVE_PATH adapters_from_prefix ${CMAKE_INSTALL_PREFIX} ${full_adapter_folder})
file(RELATIVE_PATH adapters_from_command ${CMAKE_INSTALL_FULL_BINDIR} ${full_adapter_folder})
# One search path serves the build tree and the installed one, wherever they are moved. Were they to differ, CMake
# would pad the first with empty entries, which the loader takes for the current folder.
set(CMAKE_INSTALL_RPATH "$ORIGIN/${adapters_from_command}" "$ORIGIN/../lib" ${CMAKE_INSTALL_RPATH})
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)
# Not every linker writes by default the kind of search path that LD_LIBRARY_PATH comes before.
add_link_options(LINKER:--enable-new-dtags)

# Builds all that is installed, and nothing else.
add_custom_target(dagwright_product)

# Installs a target. The other arguments are those of install(TARGETS).
function(dagwright_install target)
  add_dependencies(dagwright_product ${target})
  if(DAGWRIGHT_INSTALL)
    install(TARGETS ${target} ${ARGN})
  endif()
endfunction()

# A static library dagwright::NAME. Only the calling folder's include/ is visible to its users, so a
# dependency that is not declared fails to build.
function(dagwright_library name)
  add_library(dagwright_${name} STATIC ${ARGN})
  add_library(dagwright::${name} ALIAS dagwright_${name})
  target_include_directories(dagwright_${name} PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
  target_compile_features(dagwright_${name} PUBLIC cxx_std_20)
  set_target_properties(dagwright_${name} PROPERTIES EXPORT_NAME ${name})
  if(NOT PROJECT_IS_TOP_LEVEL)
    set_target_properties(dagwright_${name} PROPERTIES SYSTEM ON)
  endif()
  set_property(GLOBAL APPEND PROPERTY dagwright_libraries dagwright_${name})
  dagwright_install(dagwright_${name} EXPORT dagwright INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  if(DAGWRIGHT_INSTALL)
    install(DIRECTORY include/ TYPE INCLUDE PATTERN ".*" EXCLUDE)
  endif()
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
