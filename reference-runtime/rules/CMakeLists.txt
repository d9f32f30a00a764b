pkg_check_modules(dagwright_xxhash REQUIRED libxxhash)

dagwright_library(rules
  src/analyse_program.cpp
  src/explore_program.cpp
  src/find_race.cpp
  src/ideal_run.cpp
  src/monitor.cpp
  src/monitor_report.cpp
  src/ordering.cpp
  src/program_graph.cpp
  src/timeline.cpp
  src/wait_for_dot.cpp
  src/wait_for_graph.cpp
  src/wording.cpp)
target_include_directories(dagwright_rules SYSTEM PUBLIC "$<BUILD_INTERFACE:${dagwright_xxhash_INCLUDE_DIRS}>")
target_link_libraries(dagwright_rules PUBLIC dagwright::runtime PRIVATE Boost::headers)
