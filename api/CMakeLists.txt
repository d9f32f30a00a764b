dagwright_library(dagwright src/devices.cpp src/machine.cpp src/policies.cpp src/schedulers.cpp)
dagwright_ship(dagwright_dagwright dagwright::shipped_policies dagwright/catalog.hpp presets/*.yaml)
target_link_libraries(dagwright_dagwright
  PUBLIC dagwright::runtime dagwright::formats dagwright::models
  PRIVATE dagwright::hw dagwright::rules dagwright::sim fmt::fmt ${CMAKE_DL_LIBS})
add_dependencies(dagwright_dagwright dagwright_adapters)
