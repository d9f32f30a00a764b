add_executable(scale_example scale.cpp)
target_link_libraries(scale_example PRIVATE dagwright::dagwright)
add_test(NAME Example.ScalesInTheSimulator COMMAND scale_example sim)
add_test(NAME Example.ScalesOnTheHost COMMAND scale_example host)
