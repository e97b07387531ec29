# `cpack` in the build folder makes a .deb and a .tar.gz.

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The schemacheck project" CACHE STRING "The maintainer named in the .deb")
set(CPACK_PACKAGE_VENDOR "${CPACK_PACKAGE_CONTACT}")
set(CPACK_PACKAGE_DESCRIPTION "The schemacheck command, with its C++ and C libraries and their headers.")
set(CPACK_PACKAGE_FILE_NAME "schemacheck-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}")

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
# The C++ headers include fmt's, and `diff --against` runs git.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libfmt-dev, git")

include(CPack)
