find_package(nlohmann_json REQUIRED)

dagwright_library(studies
  src/all_cores.cpp
  src/baseline.cpp
  src/check.cpp
  src/compare.cpp
  src/device_process.cpp
  src/expectations.cpp
  src/hunt.cpp
  src/run.cpp
  src/small_programs.cpp
  src/statistics.cpp
  src/variants.cpp)
target_link_libraries(dagwright_studies
  PUBLIC dagwright::check dagwright::dagwright dagwright::scenarios
  PRIVATE Boost::headers fmt::fmt nlohmann_json::nlohmann_json)
