dagwright_library(check
  src/depth_first.cpp
  src/search.cpp
  src/search_engine.cpp)
target_link_libraries(dagwright_check PUBLIC dagwright::models PRIVATE dagwright::rules dagwright::sim)
