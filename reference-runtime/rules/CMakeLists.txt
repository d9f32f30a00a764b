dagwright_library(rules
  src/monitor.cpp
  src/monitor_report.cpp
  src/ordering.cpp
  src/wait_for_graph.cpp)
target_link_libraries(dagwright_rules PUBLIC dagwright::runtime PRIVATE Boost::headers)
