dagwright_library(sim
  src/engine.cpp
  src/fiber.cpp
  src/modelled_driver.cpp
  src/simulation.cpp
  src/streams.cpp
  src/timed_engine.cpp
  src/timed_executor.cpp)
target_link_libraries(dagwright_sim PUBLIC dagwright::runtime dagwright::models PRIVATE Boost::context)

add_subdirectory(check)
