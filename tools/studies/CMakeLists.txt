find_package(nlohmann_json REQUIRED)

dagwright_library(studies
  src/all_cores.cpp
  src/baseline.cpp
  src/calibration/batch_probes.cpp
  src/calibration/device_facts.cpp
  src/calibration/driver_probes.cpp
  src/calibration/fit_model.cpp
  src/calibration/measure_device.cpp
  src/calibration/plan.cpp
  src/calibration/rig.cpp
  src/calibration/scheduler_probes.cpp
  src/calibration/thread_probes.cpp
  src/check.cpp
  src/child_process.cpp
  src/compare.cpp
  src/device_process.cpp
  src/expectations.cpp
  src/hunt.cpp
  src/record.cpp
  src/run.cpp
  src/small_programs.cpp
  src/statistics.cpp
  src/trials.cpp
  src/variants.cpp
  src/verify.cpp)
target_link_libraries(dagwright_studies
  PUBLIC dagwright::check dagwright::dagwright dagwright::scenarios
  PRIVATE dagwright::hw Boost::headers fmt::fmt nlohmann_json::nlohmann_json)
