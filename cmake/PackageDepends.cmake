# Run by cpack. Its own CPACK_DEBIAN_PACKAGE_SHLIBDEPS would look at the adapters too, and so demand every GPU stack.

if(NOT CPACK_GENERATOR STREQUAL "DEB")
  return()
endif()

set(scratch ${CPACK_DAGWRIGHT_BUILD}/_CPack_Packages/shlibdeps)
file(WRITE ${scratch}/debian/control "")
file(MAKE_DIRECTORY ${scratch}/DEBIAN)
file(COPY ${CPACK_DAGWRIGHT_BUILD}/bin/dagwright DESTINATION ${scratch}/usr/bin)
# GCC 16's own libraries come from no package of Debian 12.
execute_process(COMMAND dpkg-shlibdeps --ignore-missing-info -O usr/bin/dagwright WORKING_DIRECTORY ${scratch}
                OUTPUT_VARIABLE needed OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
string(REPLACE "shlibs:Depends=" "" needed "${needed}")
string(PREPEND CPACK_DEBIAN_PACKAGE_DEPENDS "${needed}, ")
