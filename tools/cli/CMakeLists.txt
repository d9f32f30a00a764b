find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

add_library(dagwright_syntax OBJECT syntax.cpp)
target_include_directories(dagwright_syntax PUBLIC .)
target_link_libraries(dagwright_syntax PUBLIC CLI11::CLI11 PRIVATE dagwright::runtime)

add_executable(dagwright
  calibrate_command.cpp
  check_command.cpp
  compare_command.cpp
  compare_output.cpp
  exit_codes.cpp
  finding_output.cpp
  hunt_command.cpp
  import_command.cpp
  list_command.cpp
  main.cpp
  output.cpp
  outputs.cpp
  progress.cpp
  record_command.cpp
  run_command.cpp
  run_output.cpp
  settings.cpp
  verify_command.cpp)
target_link_libraries(dagwright
  PRIVATE dagwright::report dagwright::studies dagwright_syntax fmt::fmt nlohmann_json::nlohmann_json)
add_executable(dagwright::command ALIAS dagwright)
set_target_properties(dagwright PROPERTIES EXPORT_NAME command)
dagwright_install(dagwright EXPORT dagwright)

if(DAGWRIGHT_INSTALL)
  add_subdirectory(manual)
endif()
