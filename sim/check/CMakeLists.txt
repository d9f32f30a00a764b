find_package(tsl-robin-map REQUIRED)

dagwright_library(check
  src/brute_force.cpp
  src/cells.cpp
  src/execution.cpp
  src/exploration.cpp
  src/fixed_schedule.cpp
  src/lesson.cpp
  src/priority_sampling.cpp
  src/replay_token.cpp
  src/search.cpp
  src/search_engine.cpp
  src/step_cache.cpp)
target_link_libraries(dagwright_check
  PUBLIC dagwright::models dagwright::rules
  PRIVATE dagwright::sim $<BUILD_INTERFACE:tsl::robin_map>)
