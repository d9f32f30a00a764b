# Read by find_package(dagwright). The libraries are static, so what they use must be found too.

include(CMakeFindDependencyMacro)
find_dependency(Boost 1.74 CONFIG COMPONENTS context)
find_dependency(fmt 9)
find_dependency(nlohmann_json)
find_dependency(PkgConfig)
find_dependency(simdjson)
find_dependency(SQLite3)
find_dependency(Threads)
find_dependency(ZLIB)
pkg_check_modules(dagwright_yaml QUIET IMPORTED_TARGET yaml-0.1)
if(NOT dagwright_yaml_FOUND)
  set(dagwright_FOUND FALSE)
  set(dagwright_NOT_FOUND_MESSAGE "dagwright needs libyaml (Debian: libyaml-dev)")
  return()
endif()

# The prefix is worked out from this path, which may have come through a link such as /lib to /usr/lib.
get_filename_component(dagwright_targets ${CMAKE_CURRENT_LIST_DIR}/dagwright-targets.cmake REALPATH)
include(${dagwright_targets})
unset(dagwright_targets)
