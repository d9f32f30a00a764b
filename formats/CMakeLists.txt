find_package(ZLIB REQUIRED)
pkg_check_modules(dagwright_yaml REQUIRED IMPORTED_TARGET yaml-0.1)

dagwright_library(formats
  src/expression.cpp
  src/expression_parser.cpp
  src/files.cpp
  src/lines.cpp
  src/place.cpp
  src/read_file.cpp
  src/replace_file.cpp
  src/settings.cpp
  src/write_file.cpp
  src/yaml_document.cpp
  src/yaml_events.cpp
  src/yaml_node.cpp)
target_link_libraries(dagwright_formats PRIVATE dagwright::runtime fmt::fmt PkgConfig::dagwright_yaml ZLIB::ZLIB)
