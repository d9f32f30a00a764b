# What is installed besides the targets: the files that ship, the manual, and the means for other builds to find it.

include(CMakePackageConfigHelpers)

set(data_folder ${CMAKE_INSTALL_DATADIR}/dagwright)
install(DIRECTORY api/presets/ DESTINATION ${data_folder}/policies)
install(DIRECTORY models/profiles/ DESTINATION ${data_folder}/models)
install(DIRECTORY scenarios/cases scenarios/studies scenarios/workloads DESTINATION ${data_folder}/scenarios)
# Side by side as in the source, so that the manual's links work.
install(DIRECTORY docs examples schemas DESTINATION ${data_folder} PATTERN CMakeLists.txt EXCLUDE)
install(FILES CHANGELOG.md CONTRIBUTING.md LICENSE NOTICE README.md DESTINATION ${data_folder})
install(FILES NOTICE TYPE DOC RENAME copyright)

set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/dagwright)
install(EXPORT dagwright NAMESPACE dagwright:: FILE dagwright-targets.cmake DESTINATION ${config_folder})
# Until 1.0, a minor release may change the API.
write_basic_package_version_file(dagwright-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/dagwright-config.cmake ${PROJECT_BINARY_DIR}/dagwright-config-version.cmake
        DESTINATION ${config_folder})

get_property(link_flags GLOBAL PROPERTY dagwright_libraries)
list(REVERSE link_flags)
list(TRANSFORM link_flags PREPEND -l)
list(JOIN link_flags " " link_flags)
file(RELATIVE_PATH libraries_to_headers ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/dagwright.pc.in dagwright.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/dagwright.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
