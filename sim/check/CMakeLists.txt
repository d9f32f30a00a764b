pkg_check_modules(xxhash REQUIRED libxxhash)

dagwright_library(check
  src/depth_first.cpp
  src/search.cpp
  src/search_engine.cpp)
target_include_directories(dagwright_check SYSTEM PRIVATE ${xxhash_INCLUDE_DIRS})
target_link_libraries(dagwright_check PUBLIC dagwright::models PRIVATE dagwright::rules dagwright::sim)
