# The Debian package that `cpack` makes.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME manycl)
set(CPACK_PACKAGE_CONTACT "ManyCL maintainers")
set(CPACK_PACKAGE_DESCRIPTION
    "ManyCL runs OpenCL 1.2 programs on an array of processing elements (PEs), one
thread each, and can reserve PEs for each kernel. It has its own compiler.")
set(CPACK_STRIP_FILES ON)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/PreparePackage.cmake)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION libs)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
if(MANYCL_PACKS_RELOCATIONS)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "libc6 (>= 2.36)") # which dpkg-shlibdeps does not notice
endif()
set(CPACK_DEBIAN_PACKAGE_PROVIDES opencl-icd)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "gcc, opencl-c-headers")
include(CPack)
