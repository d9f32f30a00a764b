find_path(VALIJSON_INCLUDE_DIR valijson/validator.hpp REQUIRED)
pkg_check_modules(jsoncpp REQUIRED IMPORTED_TARGET jsoncpp)
pkg_check_modules(libyaml REQUIRED IMPORTED_TARGET yaml-0.1)

add_library(schema_makers STATIC file_schema.cpp scenario_schema.cpp settings_schemas.cpp)
target_include_directories(schema_makers PRIVATE ${PROJECT_SOURCE_DIR}/scenarios/src)
target_link_libraries(schema_makers
  PUBLIC dagwright::dagwright nlohmann_json::nlohmann_json
  PRIVATE Boost::headers dagwright::scenarios)

add_executable(write_schemas write_schemas.cpp)
target_link_libraries(write_schemas PRIVATE schema_makers)

dagwright_test(schema_tests schema_test.cpp validator.cpp)
target_compile_definitions(schema_tests PRIVATE VALIJSON_USE_EXCEPTIONS=1)
target_include_directories(schema_tests SYSTEM PRIVATE ${VALIJSON_INCLUDE_DIR})
target_link_libraries(schema_tests PRIVATE schema_makers PkgConfig::libyaml)
target_link_libraries(schema_tests PRIVATE PkgConfig::jsoncpp)
