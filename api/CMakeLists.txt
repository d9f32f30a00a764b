dagwright_library(dagwright
  src/device_timer.cpp
  src/devices.cpp
  src/journal/journal.cpp
  src/journal/journal_file.cpp
  src/machine.cpp
  src/policies.cpp
  src/schedulers.cpp
  src/timeline/device_clock.cpp
  src/timeline/recorder.cpp
  src/timeline/recording_driver.cpp
  src/watchdog/held_commands.cpp
  src/watchdog/interrupt.cpp
  src/watchdog/process_threads.cpp
  src/watchdog/watch.cpp
  src/watchdog/watchdog.cpp)
dagwright_ship(dagwright_dagwright dagwright::shipped_policies dagwright/catalog.hpp presets/*.yaml)
target_link_libraries(dagwright_dagwright
  PUBLIC dagwright::runtime dagwright::formats dagwright::models dagwright::rules
  PRIVATE dagwright::hw dagwright::sim fmt::fmt ${CMAKE_DL_LIBS})
add_dependencies(dagwright_dagwright dagwright_adapters dagwright-threads)

# It enters programs that have no sanitizer, or an older C++ library.
add_library(dagwright-threads MODULE src/journal/thread_preload.cpp)
set_target_properties(dagwright-threads PROPERTIES INSTALL_RPATH "")
target_compile_options(dagwright-threads PRIVATE -fno-exceptions -fno-sanitize=all
                       -U_GLIBCXX_DEBUG -U_GLIBCXX_ASSERTIONS -D_GLIBCXX_NO_ASSERTIONS)
target_link_options(dagwright-threads PRIVATE -fno-sanitize=all -nostdlib++ LINKER:--no-undefined)
dagwright_install(dagwright-threads LIBRARY DESTINATION ${adapter_folder})

add_subdirectory(sycl)
