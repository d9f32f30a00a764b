dagwright_library(check
  src/breadth_first.cpp
  src/depth_first.cpp
  src/execution.cpp
  src/fixed_schedule.cpp
  src/priority_sampling.cpp
  src/search.cpp
  src/search_engine.cpp)
target_link_libraries(dagwright_check PUBLIC dagwright::models dagwright::rules PRIVATE dagwright::sim)
