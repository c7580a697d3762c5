# What `cpack` makes: a tarball, and a .deb where Debian's tools are at hand.

set(CPACK_GENERATOR TGZ)
find_program(SKILLC_DPKG_SHLIBDEPS dpkg-shlibdeps)
if(SKILLC_DPKG_SHLIBDEPS)
  list(APPEND CPACK_GENERATOR DEB)
endif()

set(CPACK_PACKAGE_CONTACT "The skillc authors" CACHE STRING "Who answers for the packages")
set(CPACK_PACKAGE_VENDOR "The skillc authors")
set(CPACK_PACKAGE_DESCRIPTION "skillc compiles a tree of Agent Skills into one immutable artifact. skillq and
libskillrt answer from it what an agent should read for a task.")
string(TOLOWER skillc-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}
  CPACK_PACKAGE_FILE_NAME)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/debian_layout.cmake)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
# Only a program that links libskillrt.a needs these.
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libutf8proc-dev, libzstd-dev")

include(CPack)
