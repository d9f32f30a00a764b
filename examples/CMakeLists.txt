add_executable(scale_example scale.cpp)
target_link_libraries(scale_example PRIVATE dagwright::dagwright)
add_test(NAME Example.ScalesInTheSimulator COMMAND scale_example sim)
add_test(NAME Example.ScalesOnTheHost COMMAND scale_example host)

add_library(serial_plugin MODULE plugin/serial.cpp)
target_link_libraries(serial_plugin PRIVATE dagwright::runtime)
