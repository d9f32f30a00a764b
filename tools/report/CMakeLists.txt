find_package(nlohmann_json REQUIRED)

dagwright_library(report src/critical_path.cpp src/idle_time.cpp src/layout.cpp src/page.cpp src/trace_file.cpp)
dagwright_ship(dagwright_report dagwright::report::page_files dagwright/report/page.hpp page/*.js page/*.css)
target_link_libraries(dagwright_report
  PUBLIC dagwright::formats dagwright::rules nlohmann_json::nlohmann_json
  PRIVATE fmt::fmt)
