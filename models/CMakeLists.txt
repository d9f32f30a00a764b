find_package(Eigen3 3.4 CONFIG REQUIRED)

dagwright_library(models src/cost_model.cpp src/fit.cpp src/model_keys.cpp)
dagwright_ship(dagwright_models dagwright::shipped_models dagwright/models/cost_model.hpp profiles/*.yaml)
target_link_libraries(dagwright_models
  PUBLIC dagwright::runtime dagwright::formats
  PRIVATE $<BUILD_INTERFACE:Eigen3::Eigen> fmt::fmt)
