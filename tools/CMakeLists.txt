add_subdirectory(studies)
add_subdirectory(cli)
