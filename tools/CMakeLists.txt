add_subdirectory(studies)
add_subdirectory(report)
add_subdirectory(cli)
