dagwright_library(studies src/run.cpp)
target_link_libraries(dagwright_studies PUBLIC dagwright::dagwright dagwright::scenarios)
