dagwright_test(file_tests files_test.cpp)
target_include_directories(file_tests PRIVATE ${PROJECT_SOURCE_DIR}/formats/src)
target_link_libraries(file_tests PRIVATE dagwright_disk_cache)
