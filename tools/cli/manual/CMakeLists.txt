add_executable(dagwright_write_manual bash_completion.cpp main.cpp man_page.cpp zsh_completion.cpp)
target_link_libraries(dagwright_write_manual PRIVATE dagwright::formats dagwright::runtime dagwright_syntax fmt::fmt)
set_target_properties(dagwright_write_manual PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

set(man_page ${CMAKE_CURRENT_BINARY_DIR}/dagwright.1)
set(bash_completion ${CMAKE_CURRENT_BINARY_DIR}/dagwright)
set(zsh_completion ${CMAKE_CURRENT_BINARY_DIR}/_dagwright)
add_custom_command(OUTPUT ${man_page} ${bash_completion} ${zsh_completion}
                   COMMAND dagwright_write_manual ${man_page} ${bash_completion} ${zsh_completion}
                   DEPENDS dagwright_write_manual VERBATIM)
add_custom_target(dagwright_manual ALL DEPENDS ${man_page} ${bash_completion} ${zsh_completion})
add_dependencies(dagwright_product dagwright_manual)

install(FILES ${man_page} DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${bash_completion} DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES ${zsh_completion} DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/site-functions)
# Under /usr, Debian's zsh looks only here.
install(FILES ${zsh_completion} DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions)
