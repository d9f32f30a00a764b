find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

add_executable(dagwright
  calibrate_command.cpp
  check_command.cpp
  compare_command.cpp
  compare_output.cpp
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
target_link_libraries(dagwright PRIVATE dagwright::report dagwright::studies CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json)
