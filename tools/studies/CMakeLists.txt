dagwright_library(studies src/check.cpp src/expectations.cpp src/run.cpp)
target_link_libraries(dagwright_studies PUBLIC dagwright::check dagwright::dagwright dagwright::scenarios)
