# The Debian package that `cpack` makes.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME manycl)
set(CPACK_PACKAGE_CONTACT "The ManyCL authors <authors@manycl.invalid>"
    CACHE STRING "The package's maintainer")
set(CPACK_PACKAGE_DESCRIPTION
    "ManyCL runs OpenCL 3.0 programs on an array of processing elements (PEs), one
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
set(CPACK_DEBIAN_PACKAGE_SUGGESTS
    "gcc, opencl-c-headers, qemu-system-misc, gcc-riscv64-unknown-elf, picolibc-riscv64-unknown-elf")
set(control ${PROJECT_BINARY_DIR}/debian)
file(WRITE ${control}/conffiles "/etc/OpenCL/vendors/manycl.icd\n")
file(WRITE ${control}/triggers "activate-noawait ldconfig\n")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${control}/conffiles ${control}/triggers)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
include(CPack)
