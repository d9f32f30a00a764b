dagwright_library(dagwright
  src/devices.cpp
  src/machine.cpp
  src/policies.cpp
  src/recording/device_clock.cpp
  src/recording/device_timer.cpp
  src/recording/journal.cpp
  src/recording/journal_file.cpp
  src/recording/recorder.cpp
  src/recording/recording_driver.cpp
  src/schedulers.cpp
  src/watchdog/held_commands.cpp
  src/watchdog/interrupt.cpp
  src/watchdog/process_threads.cpp
  src/watchdog/watch.cpp
  src/watchdog/watchdog.cpp)
dagwright_ship(dagwright_dagwright dagwright::shipped_policies dagwright/catalog.hpp presets/*.yaml)
target_link_libraries(dagwright_dagwright
  PUBLIC dagwright::runtime dagwright::formats dagwright::models dagwright::rules
  PRIVATE dagwright::hw dagwright::sim fmt::fmt ${CMAKE_DL_LIBS})
add_dependencies(dagwright_dagwright dagwright_adapters)
add_subdirectory(sycl)
