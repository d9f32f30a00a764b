# The Debian package.

set(CPACK_GENERATOR DEB)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_PACKAGE_CONTACT "The dagwright authors")
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
"One C++ runtime, with SYCL's ordering rules, runs on real GPUs, inside a
discrete-event simulator, and under a model checker. This package holds the
command, the static libraries, their headers and the device adapters. It needs
the C++ library of GCC 16.")

# What the headers include, and what linking the static libraries takes. The command's own needs are added when
# the package is made.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libboost-context-dev, libfmt-dev, libsimdjson-dev, libsqlite3-dev, libxxhash-dev, \
libyaml-dev, nlohmann-json3-dev, pkgconf, zlib1g-dev")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libc6-dev, make")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libamdhip64-5, nvidia-driver, ocl-icd-libopencl1, pocl-opencl-icd | opencl-icd")
set(CPACK_PROJECT_CONFIG_FILE ${CMAKE_CURRENT_LIST_DIR}/PackageDepends.cmake)
set(CPACK_DAGWRIGHT_BUILD ${PROJECT_BINARY_DIR})

include(CPack)
