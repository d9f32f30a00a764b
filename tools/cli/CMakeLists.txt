find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

add_executable(dagwright
  check_command.cpp
  import_command.cpp
  list_command.cpp
  main.cpp
  output.cpp
  run_command.cpp
  run_output.cpp
  settings.cpp)
target_compile_definitions(dagwright PRIVATE DAGWRIGHT_VERSION="${PROJECT_VERSION}")
target_link_libraries(dagwright PRIVATE dagwright::studies CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json)
